"""Prints the commands' messages to standard error: errors, notes, and warnings about the settings."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sewir.cli.options import STDIN
from sewir.cli.terminal import printable, quoted
from sewir.errors import SewirError
from sewir.link.given import KEEP, KNOWN, NO_VALUE, ValueId, read_given
from sewir.link.lists import cells_of
from sewir.policy.policy import Policy, hides_everywhere, hides_if_sensitive
from sewir.text.router import Router
from sewir.values import CONTACT_TYPES, PERSON, Note

_MOST_PLACES = 8


def print_error(error: SewirError, about: Path | None = None) -> None:
    """Print an error, with the input that it is `about` unless it names that itself."""
    where = f"{about}: " if about and about != STDIN and str(about) not in str(error) else ""
    print_message(f"{where}{error}")


def print_about(about: object, place: str, message: str) -> None:
    """Print a message about a file, or about a place in it."""
    print(printable(f"{about}{', ' * bool(place)}{place}: {message}"), file=sys.stderr)


def print_flag(about: object, place: str, reason: str, words: Iterable[str]) -> None:
    """Print a flag. Only a terminal gets its words, since a file or a pipe may be a log."""
    quotes = ", ".join(map(quoted, words)) if sys.stderr.isatty() else ""
    print_about(about, place, f"check this ({reason}){': ' * bool(quotes)}{quotes}")


def print_notes(about: object, notes: Iterable[Note]) -> None:
    """Print one line for each kind of note, with its first places. The report has them all."""
    places = defaultdict(list)
    for note in notes:
        places[note.what, note.action, note.check].append(note.place)
    for (what, action, check), listed in places.items():
        distinct = [place for place in dict.fromkeys(listed) if place not in ("", "file")]
        more = len(distinct) - _MOST_PLACES
        where = "; ".join(distinct[:_MOST_PLACES]) + (f" and {more} more" if more > 0 else "")
        print_about(about, where, f"check this ({what}: {action})" if check else f"{what}: {action}")


def print_unmatched(
    known: Sequence[str], keep: Sequence[str], matched: Collection[ValueId], router: Router, where: str = ""
) -> None:
    """Say how many values of `--known` and `--keep` no input had, and how many cells were no values. Quote none."""
    for role, entries in ((KNOWN, known), (KEEP, keep)):
        values = {given.value for given in read_given(role, entries, router)} - {NO_VALUE}
        if entries and not values:
            print_message(f"check this (--{role} has no values)")
        elif unmatched := len(values.difference(matched)):
            print_message(f"check this ({unmatched:,} of {len(values):,} --{role} values never matched{where})")
        if skipped := sum(not cell.is_value for cell in cells_of(entries, router)):
            print_message(f"{skipped:,} cells of --{role} were skipped as headers, row numbers, or too short or common")


def print_policy_gaps(policy: Policy) -> None:
    """Say if the policy leaves persons or contact details, as one does whose `hide` was meant to add a type."""
    left = [kind for kind in (PERSON, *CONTACT_TYPES) if not hides_everywhere(policy, kind)]
    if always := [kind for kind in left if not hides_if_sensitive(policy, kind) and not policy.hide_identifiers]:
        print_message(
            f"check this (the policy leaves {_named(always)}: `hide` replaces the inherited types, `also_hide` adds)"
        )
    if sometimes := [kind for kind in left if kind not in always]:
        unless = (
            "something sensitive is told of them" if policy.follow_persons else "they stand in a sensitive sentence"
        )
        unless = "they seem to identify someone" if policy.hide_identifiers else unless
        print_message(f"the policy leaves {_named(sometimes)}, unless {unless}")


def _named(kinds: Sequence[str]) -> str:
    contacts = [kind for kind in kinds if kind != PERSON]
    which = f" ({', '.join(contacts)})" if len(contacts) < len(CONTACT_TYPES) else ""
    return " and ".join(["persons"] * (PERSON in kinds) + [f"contact details{which}"] * bool(contacts))


def print_message(message: str) -> None:
    """Print a message that is about no single file."""
    print(printable(f"sewir: {message}"), file=sys.stderr)
