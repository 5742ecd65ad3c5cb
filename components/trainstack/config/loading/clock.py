"""Sets this process's clock ahead, so that a stack which names a run after today shows that today."""

import datetime
import time
from typing import Any

# Every field of a date and a time changes.
_AHEAD_SECONDS = 400 * 86400 + 3661


def set_clock_ahead() -> None:
    real_time, real_ns, strftime = time.time, time.time_ns, time.strftime

    def now() -> float:
        return real_time() + _AHEAD_SECONDS

    class Ahead(datetime.datetime):
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(now(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.UTC).replace(tzinfo=None)

    def from_now(convert: Any) -> Any:
        return lambda seconds=None: convert(now() if seconds is None else seconds)

    vars(time).update(
        {name: from_now(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")},
        time=now,
        time_ns=lambda: real_ns() + _AHEAD_SECONDS * 10**9,
        strftime=lambda form, moment=None: strftime(form, moment or time.localtime()),
    )
    vars(datetime).update(datetime=Ahead)
