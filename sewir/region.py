"""The punctuation, numerals, calendar and telephone code that the packs share, from `langs/region.yaml`.

Marks are strings of characters, which can stand inside a regular expression's brackets.
"""

from sewir.config import Settings, folder_of, load_yaml

GREGORIAN = "gregorian"


class RegionCalendar(Settings):
    """The calendar that the region uses beside the Gregorian."""

    name: str
    first_day: int
    first_month: int


class RegionData(Settings):
    """The contents of `langs/region.yaml`, whose comments explain each key."""

    full_stops: str
    question_marks: str
    colons: str
    commas: str
    semicolons: str
    word_dividers: str
    numerals: str
    thousand_words: tuple[str, ...]
    calendar: RegionCalendar
    ordinal_marks: str
    district: str
    code_script: str
    symbol_script: str
    default_language: str
    calling_code: str
    phone_countries: tuple[str, ...]
    encoder_probe: tuple[str, ...]
    foreign_name_sounds: tuple[tuple[str, str], ...]
    sounds: dict[str, str]

    @property
    def code_letter(self) -> str:
        """A regular expression for one letter of the `code_script`."""
        return rf"\p{{{self.code_script}}}"


REGION = load_yaml(folder_of("sewir.langs") / "region.yaml", RegionData)
