"""The language identifier's recipe.yaml."""

from pydantic import NonNegativeInt, PositiveInt

from sewir.config import Format, Phrase, Regex, Settings, Words
from sewir.models.manifest import Credit


class Texts(Settings):
    """Files from which examples of a class are drawn, equally many from each."""

    files: tuple[str, ...]
    examples: PositiveInt
    having: Regex = "."
    without: Regex = "(?!)"
    """Both choose among the lines."""
    rare_words: bool = False
    """Whether to draw each distinct word equally often, which teaches that jargon is no other language."""
    has_names: bool = False
    """Whether the words with capitals serve as further names."""
    romanize: str | None = None
    """The code of the pack whose letters are to be written in Latin ones."""
    mixed_with: str | None = None
    """An earlier class, some of whose words are mixed in."""


class LanguageClass(Settings):
    """A language, or text that is in none."""

    code: Phrase
    name: Phrase
    foreign: bool = True
    texts: tuple[Texts, ...]
    name_lists: NonNegativeInt = 0
    """So many examples are lists of names."""


class Spellings(Settings):
    """The ways to type a consonant in Latin letters, and the vowel of each order of a row."""

    consonants: dict[str, Words]
    orders: tuple[Words, ...]


class LanguageRecipe(Settings):
    """Which texts teach each class."""

    format: Format
    seed: int = 1
    epochs: PositiveInt = 3
    classes: tuple[LanguageClass, ...]
    names: tuple[str, ...]
    spellings: Spellings
    credits: tuple[Credit, ...] = ()
