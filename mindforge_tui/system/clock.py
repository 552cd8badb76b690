"""Times as the state files spell them (local, to the minute) and as people say them."""

import time
from datetime import date, datetime, timedelta

MINUTE = 60
HOUR = 3600
DAY = 86400


def day(when: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(when))


def minute(when: float) -> str:
    return time.strftime("%H:%M", time.localtime(when))


def stamp(when: float) -> str:
    return f"{day(when)} {minute(when)}"


def weekday(when: float) -> str:
    return time.strftime("%a", time.localtime(when))


def monday(when: float) -> date:
    """The first day of that week."""
    that_day = date.fromtimestamp(when)
    return that_day - timedelta(days=that_day.weekday())


def parse(text: str) -> float | None:
    """`YYYY-MM-DD` with an optional ` HH:MM`, or None. By hand: strptime imports a lot."""
    date_part, _, time_part = text.strip().partition(" ")
    try:
        year, month, mday = map(int, date_part.split("-"))
        hour, minutes = map(int, (time_part or "0:0").split(":")[:2])
        return datetime(year, month, mday, hour, minutes).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def is_same_stamp(when: float, parsed: float) -> bool:
    """Could `parsed` be the stamp of `when`, written in any zone?"""
    minutes = abs(when // MINUTE - parsed // MINUTE)
    return minutes % 15 == 0 and minutes <= 26 * 60


def days_between(earlier: float, later: float) -> int:
    """Calendar days, so that 23:59 is yesterday at 00:01."""
    return (date.fromtimestamp(later) - date.fromtimestamp(earlier)).days


def days_ago(when: float | None, now: float) -> str:
    if when is None:
        return "? days ago"
    days = days_between(when, now)
    if days <= 0:
        return "today"
    if days == 1:
        return "yesterday"
    return f"{days} days ago"


def span(seconds: float) -> str:
    """A length of time: `17 min`, `1 h 05`, `3 days`."""
    minutes = max(0, int(seconds // MINUTE))
    if minutes < 60:
        return f"{minutes} min"
    if minutes < 48 * 60:
        return f"{minutes // 60} h {minutes % 60:02}"
    return f"{minutes // (24 * 60)} days"


def ago(when: float, now: float) -> str:
    seconds = now - when
    if seconds < MINUTE:
        return "just now"
    if HOUR <= seconds < 2 * DAY:
        return f"{int(seconds // HOUR)} h ago"
    return f"{span(seconds)} ago"
