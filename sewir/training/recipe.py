"""recipe.yaml: which corpora a pack learns from, and how."""

from pydantic import Field, PositiveFloat, PositiveInt

from sewir.config import Format, Settings, Share, TypeName, Words
from sewir.embeddings.settings import VectorSettings
from sewir.networks.manifest import Credit


class EntityCorpus(Settings):
    file: str
    tags: dict[str, Words]
    """What each of the corpus's tags may be in the pack's terms: types, or O. An unlisted tag may be anything."""
    untagged: Words = ()
    """The types that the corpus leaves untagged, so that its O says nothing about them."""
    share: PositiveFloat = 1
    """How many times each sentence is seen in an epoch."""


class NamePool(Settings):
    file: str
    weight: PositiveFloat = 1
    transliterate: bool = False
    """Whether the file has Latin letters, to be written in the pack's."""


class Augmentation(Settings):
    names: tuple[NamePool, ...] = ()
    places: tuple[NamePool, ...] = ()
    swap: Share = 0.3
    mingle: Share = 0
    lower_case: Share = 0
    upper_case: Share = 0
    line_breaks: Share = 0.2
    damage: Share = 0
    damaged_letters: tuple[str, str] = ("", "")


class Fitting(Settings):
    epochs: PositiveInt
    batch_tokens: PositiveInt = 800
    learning_rate: PositiveFloat = 0.003
    word_units: PositiveInt
    units: PositiveInt
    dropout: Share = 0.4


class TaggerRecipe(Fitting):
    types: tuple[TypeName, ...]
    corpora: tuple[EntityCorpus, ...] = Field(min_length=1)
    templates: EntityCorpus | None = None
    augment: Augmentation = Augmentation()


class StandOff(Settings):
    file: str
    texts: tuple[str, ...]


class SensitivityRecipe(Fitting):
    categories: Words
    corpora: tuple[str, ...] = Field(min_length=1)
    stand_off: StandOff | None = None
    templates: str | None = None
    template_share: PositiveFloat = 1
    sensitive_from: Share = 0.5


class Recipe(Settings):
    format: Format
    seed: int = 1
    vectors: VectorSettings
    tagger: TaggerRecipe
    sensitivity: SensitivityRecipe
    dev: tuple[str, ...] = ()
    credits: tuple[Credit, ...] = ()
