"""Random statements, whose verdicts are checked against an evaluation that shares no code with the kernel."""
