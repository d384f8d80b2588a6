"""Periods such as '8 days', and dates relative to the as-of date such as '12 weeks ago'."""

import re
from datetime import date


def period(text: str) -> tuple[int, str] | None:
    match = re.fullmatch(r"(\d{1,5})\s*(day|week|month|year)s?", text.strip().lower())
    return (int(match[1]), match[2] + "s") if match else None


def before(day: date, length: tuple[int, str]) -> date:
    from dateutil.relativedelta import relativedelta

    try:
        return day - relativedelta(**{length[1]: length[0]})  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return date.min


def resolve_relative(text: str, as_of: date) -> str:
    """A relative date as an ISO date; any other text as it is."""
    words = {"today": "0 days ago", "yesterday": "1 day ago"}.get(text.strip().lower(), text.strip().lower())
    length = period(words.removesuffix("ago")) if words.endswith("ago") else None
    return before(as_of, length).isoformat() if length else text
