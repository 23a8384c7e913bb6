"""The entity types, and the results that the public API returns. Offsets are code points of the caller's text."""

from dataclasses import dataclass, field

PERSON = "PERSON"
LOCATION = "LOCATION"
ORGANIZATION = "ORGANIZATION"
NRP = "NRP"
DATE_TIME = "DATE_TIME"
DATE_OF_BIRTH = "DATE_OF_BIRTH"
AGE = "AGE"
PHONE_NUMBER = "PHONE_NUMBER"
CASE_NUMBER = "CASE_NUMBER"
UNKNOWN_SCRIPT = "UNKNOWN_SCRIPT"
OTHER = "OTHER"
ADDRESSES_WITH_NAMES = ("EMAIL_ADDRESS", "USERNAME", "URL")
CONTACT_TYPES = (
    *("STREET_ADDRESS", PHONE_NUMBER, "EMAIL_ADDRESS", "ET_FAYDA", "ET_TIN", "US_SSN", "ID_NUMBER", "BANK_ACCOUNT"),
    *("IBAN_CODE", "CREDIT_CARD", "LICENSE_PLATE"),
)
TYPES = (
    *(PERSON, LOCATION, ORGANIZATION, NRP, DATE_TIME, DATE_OF_BIRTH, AGE, *CONTACT_TYPES),
    *("URL", "USERNAME", "IP_ADDRESS", CASE_NUMBER, UNKNOWN_SCRIPT, OTHER),
)
DESCRIPTIONS = CODE, DEMOGRAPHIC, QUANTITY = "CODE", "DEMOGRAPHIC", "QUANTITY"
"""The types that only the identifier network finds. A policy may also have these names for types of its own."""
CATEGORIES = ("health", "ethnicity", "religion", "politics", "criminal", "sex_life", "finance", "family", "contact")
CONFIDENTIAL_CATEGORIES = ("health", "ethnicity", "religion", "politics", "sex_life")


@dataclass(frozen=True, slots=True)
class Finding:
    """A mention that was detected, with its type, its score and the detector that is its `source`."""

    start: int
    end: int
    type: str
    score: float
    source: str
    entity: int
    """The same number for all mentions of one person or value."""
    hidden: bool = False
    reason: str = ""
    """Why the policy hides it, or why it stays."""
    detail: str = ""
    """What the reason rests on, such as "patient, from line 7", if there is more to say. It quotes nothing."""


@dataclass(frozen=True, slots=True)
class Flag:
    """Words that a person should look at: doubtful ones, hidden or not, or a sentence that was hidden unread."""

    start: int
    end: int
    reason: str
    hidden: bool = False
    """Whether the words were replaced. Otherwise they stand in the result."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, with how sensitive it is and in which categories."""

    start: int
    end: int
    sensitive: bool
    score: float
    categories: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Analysis:
    """What `Anonymizer.analyze` finds in a text."""

    language: str
    findings: tuple[Finding, ...]
    sentences: tuple[Sentence, ...]
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, slots=True)
class Edit:
    """One replacement, with its place in the input and in the output."""

    start: int
    end: int
    replacement: str
    type: str
    entity: int
    reason: str
    output_start: int
    output_end: int
    detail: str = ""
    """As in a `Finding`."""


@dataclass(frozen=True, slots=True)
class Anonymity:
    """The k-anonymity that a result reaches against an index."""

    k: int | None
    """The fewest persons that a combination of the terms left fits, if it fits any. None for a subject not indexed."""
    wanted: int
    index: str
    digest: str
    """Tells one build of the index from another."""
    persons: int


@dataclass(frozen=True, slots=True)
class Note:
    """A report on a part of a file that is no text, or could not be read well. It quotes nothing."""

    place: str
    what: str
    action: str
    check: bool = False
    """Whether a person should look at it."""


@dataclass(frozen=True, slots=True)
class Result:
    """An anonymized text, with the edits that made it."""

    text: str = field(repr=False)
    language: str
    edits: tuple[Edit, ...]
    anonymity: Anonymity | None = None
    flags: tuple[Flag, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True)
class Unmatched:
    """Something that looks like a replacement and could not be restored. Offsets are those of the given text."""

    start: int
    end: int
    text: str = field(repr=False)
    reason: str


@dataclass(frozen=True, slots=True)
class Restoration:
    """A text with its originals put back."""

    text: str = field(repr=False)
    restored: int
    """How many replacements were undone."""
    unmatched: tuple[Unmatched, ...]
    exact: bool
    """Whether the text was an untouched output, and so is the input again."""
