"""Exit statuses."""

from __future__ import annotations

from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    OPEN = 3

    @classmethod
    def of(cls, verdict: str) -> Status:
        return {"refuted": cls.FAILED, "undefined": cls.FAILED, "open": cls.OPEN}.get(verdict, cls.OK)

    def worse(self, other: Status) -> Status:
        return max(self, other, key=[Status.OK, Status.OPEN, Status.FAILED, Status.BAD_INPUT].index)
