"""The models of a pack's YAML files for detection. `rewriting.py` has those for replacements."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, RootModel

from sewir.config import Format, Phrase, Regex, Settings, TypeName, Words
from sewir.region import GREGORIAN, REGION
from sewir.tokenize.script import Script


def _known_calendar(name: str) -> str:
    if name not in (GREGORIAN, REGION.calendar.name):
        raise ValueError(f"the calendars are {GREGORIAN} and {REGION.calendar.name}")
    return name


CalendarName = Annotated[str, AfterValidator(_known_calendar)]


class Clitics(Settings):
    """The small words that the language glues to a name."""

    prefixes: Words = ()
    suffixes: Words = ()
    articles: Words = ()
    """The suffixes that on a person's name are more often its own ending."""


class Spelling(Settings):
    """A replacement that makes two spellings of a name equal."""

    regex: Regex
    replacement: str


class Naming(Settings):
    """How the language writes and shortens names."""

    short_forms: tuple[Literal["first", "last"], ...] = ("first",)
    compound_heads: Words = ()
    compound_tails: Words = ()
    spellings: tuple[Spelling, ...] = ()
    variants: tuple[Spelling, ...] = ()
    """Looser than `spellings`: these make two names of a document one, and change no keyed pseudonym or hash."""
    consonants: Words = ()
    vowels: tuple[str, ...] = ()


class ScanSettings(Settings):
    """What it takes to read the language from a picture of a page, and to print it on one."""

    tesseract: Annotated[str, Field(pattern=r"^\w+$")] | None = None
    """The name of Tesseract's data for the language."""
    fonts: Words = ()
    """The names of font files. Replacements are printed in the first one that is installed."""


class Declaration(Settings):
    """The contents of pack.yaml: the language, its script and how it writes names."""

    format: Format
    code: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
    name: Phrase
    script: Script
    clitics: Clitics = Clitics()
    names: Naming = Naming()
    common_words: Words = ()
    lookalikes: dict[str, Words] = Field(default_factory=dict)
    scans: ScanSettings = ScanSettings()


class Titles(Settings):
    """Words after which a name is sure to follow."""

    male: Words = ()
    female: Words = ()
    any: Words = ()


class LegalCues(Settings):
    """Regular expressions for what a published decision keeps."""

    before_judge: tuple[Regex, ...] = ()
    after_judge: tuple[Regex, ...] = ()
    before_bench: tuple[Regex, ...] = ()
    after_bench: tuple[Regex, ...] = ()
    between_names: tuple[Regex, ...] = ()
    before_party: tuple[Regex, ...] = ()
    after_party: tuple[Regex, ...] = ()
    bench_labels: tuple[Regex, ...] = ()
    first_party_labels: tuple[Regex, ...] = ()
    parties: tuple[Regex, ...] = ()
    """A heading's labels: the bench's, the first party's and the others'. Each is a word, matched within one letter."""
    statutes: tuple[Regex, ...] = ()
    precedents: tuple[Regex, ...] = ()
    terms: tuple[Regex, ...] = ()
    """Words of the law that the tagger may take for a name."""
    versus: tuple[Regex, ...] = ()
    """Between the parties in a case's name."""
    states: tuple[Regex, ...] = ()
    """After that, a party that is no person."""
    number_lines: tuple[Regex, ...] = ()
    bench_lines: tuple[Regex, ...] = ()
    party_lines: tuple[Regex, ...] = ()
    """The lines of a heading. Two of the three kinds, close together, begin a decision."""
    index_titles: tuple[Regex, ...] = ()
    """The line over a table of contents or an index."""
    page_lines: tuple[Regex, ...] = ()
    """A line that numbers a page in words."""
    footers: tuple[Regex, ...] = ()
    """Beside a page's number, a line with one of these is a footer or a running header."""
    minors_ages: tuple[Regex, ...] = ()
    """From the start of an age that is below that of majority."""
    age_limits: tuple[Regex, ...] = ()
    """An age that a law sets, which is nobody's."""
    work_titles: tuple[Regex, ...] = ()
    """The title of a book, a film or another work."""


class CodeCues(Settings):
    """Regular expressions for the words around a number or a code, which say whether it is somebody's."""

    things: tuple[Regex, ...] = ()
    """Before any code that is nobody's: a version, a page, a flight."""
    before_figure: tuple[Regex, ...] = ()
    after_figure: tuple[Regex, ...] = ()
    """Around an amount, a count or a measure."""
    amounts: tuple[Regex, ...] = ()
    """Anywhere near a plain number in its sentence, these make it an amount or a count."""
    citations: tuple[Regex, ...] = ()
    """Near the number of a law or a precedent."""
    labels: tuple[Regex, ...] = ()
    """Before a number that is a code, however short or round."""
    identifiers: tuple[Regex, ...] = ()
    """Before a code, these say that it points at one person, named or not: a card, a file, a booking."""
    owners: tuple[Regex, ...] = ()
    """Before a code, these stand for a person who is not named."""


class SpeakerWords(Settings):
    """The words by which a conversation is read."""

    roles: Words = ()
    """Labels that say what a speaker is, and name nobody."""
    fields: Words = ()
    """Labels of forms, letters and logs, beside those of columns.yaml. They are no speakers."""
    notices: tuple[Regex, ...] = ()
    """The whole lines that a chat program writes. Each group `who` holds a member's name, or a list of them.

    The group `author` holds the name of whoever wrote a forwarded message.
    """


class WordLists(Settings):
    """The contents of words.yaml: titles, cue phrases and other short lists."""

    titles: Titles = Titles()
    ranks: Words = ()
    offices: tuple[Regex, ...] = ()
    first_person: tuple[Regex, ...] = ()
    relatives: tuple[Regex, ...] = ()
    telling_titles: Words = ()
    never_names: Words = ()
    after_names: Words = ()
    acronyms: Words = ()
    name_particles: Words = ()
    institutions: Words = ()
    courts: Words = ()
    designators: Words = ()
    months: tuple[Words, ...] = ()
    label_fillers: Words = ()
    conjunctions: Words = ()
    range_words: Words = ()
    not_authors: tuple[Regex, ...] = ()
    """An author's or a sender's name that contains one of these is no person's."""
    speakers: SpeakerWords = SpeakerWords()
    codes: CodeCues = CodeCues()
    unnamed: tuple[Regex, ...] = ()
    refers_back: tuple[Regex, ...] = ()
    possessives: tuple[Regex, ...] = ()
    legal: LegalCues = LegalCues()


class ConfidentialWords(RootModel[dict[str, Words]]):
    """The contents of confidential.yaml: the terms of each category."""


class Calendar(Settings):
    """The names of a calendar's months and eras."""

    months: tuple[Words, ...] = ()
    eras: Words = ()


class RegisterHeaders(Settings):
    """The headers of a register."""

    names: tuple[Words, ...] = ()
    """Those of a whole name, then those of each part in its order."""
    identifiers: Words = ()
    row_numbers: Words = ()
    dates: Words = ()
    """Words of the headers over dates."""
    totals: Words = ()
    """What stands for the name in a row of sums."""


class HeaderWords(Settings):
    """The contents of columns.yaml: what the last words of a header or a form's label say of its cells."""

    types: dict[TypeName, Words] = Field(default_factory=dict)
    beside_persons: dict[TypeName, Words] = Field(default_factory=dict)
    """These count only after a role, or in a file that has a column of persons."""
    names: Words = ()
    """Words for the name of anything."""
    roles: Words = ()
    things: Words = ()
    """What has names and numbers that are nobody's."""
    figures: Words = ()
    """Amounts, counts and dates."""
    codes: Words = ()
    """Words for the number or code of anything."""
    goods: Words = ()
    """Words in the header of a column that names goods, or other things that are never persons."""
    stock: Words = ()
    """Words in the other headers of a stock list or a price list."""
    remarks: Words = ()
    """Words in the headers of free text."""
    wrappers: Words = ()
    """Fields that hold the value of the field around them: `phone.value`."""
    containers: Words = ()
    """Fields that say nothing of the fields inside them: `row.name`."""
    fillers: Words = ()
    inverters: Words = ()
    """The word before these is the head: "name of applicant"."""
    endings: dict[str, str] = Field(default_factory=dict)
    """Endings that are no clitics, each with what the bare word has in its place."""
    blanks: Words = ()
    """What stands in a cell for no value."""
    totals: Words = ()
    registers: RegisterHeaders = RegisterHeaders()


class TermWords(Settings):
    """The contents of terms.yaml: the words by which dates and an index's terms are read."""

    calendar: CalendarName = GREGORIAN
    """The one whose months words.yaml lists, and that a date is in if it names none."""
    calendars: dict[CalendarName, Calendar] = Field(default_factory=dict)
    date_fillers: Words = ()
    day_links: Words = ()
    small_words: Words = ()
    endings: Words = ()
    genitives: Words = ()
    columns: RegisterHeaders | None = None
    """Where earlier packs have what is now `registers` in columns.yaml."""
    synonyms: tuple[Words, ...] = ()


class CaseRole(Settings):
    """What a person can be in a case."""

    cue: Regex
    """The word by which a decision calls such a person."""
    numbered: Annotated[str, Field(pattern=r"^[^{}]*\{number\}[^{}]*$")]
    alone: Phrase | None = None
    """The word for the only one. A role that has it is a party's, and takes its number from the decision."""


class CaseRoles(Settings):
    """The words of the style `role`. In the expressions, ROLE stands for a cue and NUMBER for an ordinal."""

    words: dict[str, CaseRole] = Field(default_factory=dict)
    """Under keys that all packs share."""
    labels: tuple[Regex, ...] = ()
    """A heading's label, which a name or a list of names follows."""
    before: tuple[Regex, ...] = ()
    """Right before a name or its title. The group `own`, if it reaches the name, is replaced with it."""
    after: tuple[Regex, ...] = ()
    ordinals: tuple[Words, ...] = ()
    """The ways to write "first", then "second", and so on."""


class Intervals(Settings):
    """How to say how far one hidden date lies from another."""

    after: Phrase = "({date} + {length})"
    before: Phrase = "({date} - {length})"
    years: tuple[Phrase, Phrase] = ("{} y", "{} y")
    months: tuple[Phrase, Phrase] = ("{} m", "{} m")
    days: tuple[Phrase, Phrase] = ("{} d", "{} d")
    """Each unit for one, and for any other number."""
    joined: Phrase = "{} {}"
    roughly: Phrase = "~{}"


class Substitutions(Settings):
    """The contents of substitutions.yaml: what stands in place of each type."""

    words: dict[TypeName, Phrase]
    other: Phrase
    numbered_words: dict[TypeName, Phrase] = Field(default_factory=dict)
    before_number: str = " "
    roles: CaseRoles = CaseRoles()
    intervals: Intervals = Intervals()
