"""Reports: functions of results."""
