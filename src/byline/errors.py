"""The one exception that callers need to catch."""

from collections.abc import Collection, Iterable


class BylineError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class Refusal(BylineError):
    """Nothing can be written from this one history or draft, though it may from others."""


def missing_extra(name: str) -> BylineError:
    return BylineError(f"This needs Byline's {name} extra. In its checkout, run: pip install '.[{name}]'")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[str], most: int = 20) -> str:
    """Names for a message, cut short where there are many."""
    every = list(names)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def check_choice(kind: str, given: str, choices: Collection[str]) -> None:
    if given not in choices:
        raise BylineError(f"There is no {kind} called {given!r}. Choose from: {listing(choices, most=60)}.")
