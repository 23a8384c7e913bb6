"""The schema and the loader of recipe.yaml, which says what a pack learns from, and how."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from sewir.config import Format, Settings, Share, TypeName, Words, faults_of, load_yaml, place_of, read_yaml
from sewir.embeddings.settings import VectorSettings
from sewir.errors import ConfigurationError
from sewir.models.manifest import Base, Credit, Vote
from sewir.packs.pack import PACK_FILE

RECIPE_FILE = "recipe.yaml"
_SHAPE = ("family", "cell", "layers", "heads", "piece_units", "word_units", "units")


class EntityCorpus(Settings):
    """A file of labelled entities, and what its tags mean."""

    file: str
    tags: dict[str, Words]
    """What each of the corpus's tags may be in the pack's terms: types, or O. An unlisted tag may be anything."""
    untagged: Words = ()
    """The types that the corpus leaves untagged, so that its O says nothing about them."""
    share: NonNegativeFloat = 1
    """How many times each sentence is seen in an epoch."""
    sentences: PositiveInt | None = None
    """How many sentences to take from the beginning of the file; without it, all."""
    held_out: Share = 0
    """The share of its texts whose labels no tagger sees. The name decision learns from them."""
    swap: Share | None = None
    """How often its names are replaced, if not as often as `augment` says."""
    kind: Literal["entities", "marked", "stories", "plain"] = "entities"
    """Whether the file is a corpus of entities, documents with inline marks, labelled stories, or plain lines."""
    texts: tuple[str, ...] = ()
    """If given, the file holds stand-off labels for these texts."""
    partly: bool = False
    """Whether to skip the stand-off labels whose texts are missing."""
    whole_words: bool = False
    """Whether stand-off labels take in clitics."""
    as_labelled: bool = False
    """Whether to keep titles and clitics inside the labels."""


class NamePool(Settings):
    """A list of names, places or things for augmentation."""

    file: str
    weight: PositiveFloat = 1
    transliterate: bool = False
    """Whether the file has Latin letters, to be written in the pack's."""


class Augmentation(Settings):
    """The lists that names are drawn from, and how often each kind of variation is applied."""

    names: tuple[NamePool, ...] = ()
    word_names: NonNegativeFloat = 0
    """The weight, beside those of `names`, of the listed names that the corpora have both as names and as words."""
    places: tuple[NamePool, ...] = ()
    things: tuple[NamePool, ...] = ()
    swap: Share = 0.3
    mingle: Share = 0
    cells: Share = 0
    interleave: Share = 0
    lower_case: Share = 0
    upper_case: Share = 0
    title_case: Share = 0
    line_breaks: Share = 0.2
    damage: Share = 0
    damaged_letters: tuple[str, str] = ("", "")


class FitSettings(Settings):
    """The settings of a training loop."""

    epochs: PositiveInt
    batch_tokens: PositiveInt = 800
    learning_rate: PositiveFloat = 0.003
    lesson_share: NonNegativeFloat = 0
    """How many times a sentence in which the teacher found something is seen in an epoch."""


class ScratchSettings(FitSettings):
    """The shape of a network that is trained from scratch, on the pack's word vectors."""

    family: Literal["bilstm", "transformer"] = "bilstm"
    cell: Literal["lstm", "rnn"] = "lstm"
    layers: PositiveInt = 2
    heads: PositiveInt = 4
    """`layers` and `heads` apply to a transformer only."""
    piece_units: PositiveInt = 32
    word_units: PositiveInt
    units: PositiveInt
    dropout: Share = 0.4

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        if self.family == "transformer" and self.units % (2 * self.heads):
            raise ValueError("a transformer's units must be a multiple of twice its heads")
        return self


class EntityRecipe(ScratchSettings):
    """A network that tags entities, with its corpora."""

    types: tuple[TypeName, ...]
    corpora: tuple[EntityCorpus, ...] = Field(min_length=1)
    class_weights: dict[TypeName, PositiveFloat] = Field(default_factory=dict)
    """How much a word of a rare type weighs, where the others weigh 1."""


class TaggerRecipe(EntityRecipe):
    """The recipe's section `tagger`."""

    templates: EntityCorpus | None = None
    augment: Augmentation = Augmentation()

    def with_shares(self, shares: Mapping[str, float]) -> Self:
        """Return a copy in which the named files have other shares."""

        def changed(corpus: EntityCorpus) -> EntityCorpus:
            return corpus.model_copy(update={"share": shares.get(corpus.file, corpus.share)})

        templates = self.templates and changed(self.templates)
        return self.model_copy(update={"corpora": tuple(map(changed, self.corpora)), "templates": templates})


class PretrainedSettings(FitSettings):
    """The settings for fine-tuning a pretrained encoder."""

    base: Base
    learning_rate: PositiveFloat = 0.00003
    bfloat16: bool = False
    """Whether to train in half precision on a CPU too. That is faster only on one that has instructions for it."""


class ScratchVoter(ScratchSettings):
    """A voter of the best tier that is trained from scratch."""

    family: Literal["bilstm", "transformer"]
    weight: PositiveFloat = 1
    seed: int | None = None
    snapshots: NonNegativeInt = 0
    """How many of the last epochs also vote, each with the weights that it ended with."""


class PretrainedVoter(PretrainedSettings):
    """A voter of the best tier that is a LoRA adapter on a pretrained encoder."""

    family: Literal["pretrained"]
    weight: PositiveFloat = 1
    seed: int | None = None
    rank: PositiveInt = 16
    shares: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    """Shares that replace the tagger's for some files, since an encoder needs less data and trains slowly."""
    learning_rate: PositiveFloat = 0.0005


class Ensemble(Settings):
    """The section `best`: the taggers that the best tier adds. They learn from the tagger's corpora."""

    vote: Vote = "soft"
    voters: tuple[Annotated[ScratchVoter | PretrainedVoter, Field(discriminator="family")], ...] = ()


class TeacherSettings(PretrainedSettings):
    """A large encoder that learns tags and sensitivity, and is not shipped."""

    adaptation: FitSettings | None = None
    """Masked language modelling on the raw texts, before the labels."""


class RawSample(Settings):
    """How much raw text a teacher is to label, and from which files."""

    texts: tuple[str, ...] = Field(min_length=1)
    shares: dict[str, PositiveFloat] = Field(default_factory=dict)
    """How much some of the texts give, where each of the others gives 1."""
    words: PositiveInt = 1_000_000
    choice: float = Field(default=1, ge=1)
    """The pack first reads this many times `words`, and the sentences that it is unsure of are preferred."""


class DistillationRecipe(RawSample):
    """The section `lessons`: raw text that a teacher labels for the other networks."""

    verbs_of_saying: Words = ()
    teacher: TeacherSettings | None = None
    """Without one, the best tier of the pack as it is labels the text."""


class SensitivityTeacher(PretrainedSettings):
    """An encoder that learns only sensitivity, and is not shipped."""

    layers: PositiveInt | None = None
    """How many of the encoder's first layers to use; without it, all."""
    weight: Share = 0.5
    """Its part in each label. The first detector has the rest."""


class SensitivityLessons(RawSample):
    """The section `sensitivity.lessons`: raw text that a teacher and a first detector label for the final one."""

    teacher: SensitivityTeacher


class StandOff(Settings):
    """A file of labels that point into other texts by their hash and offsets."""

    file: str
    texts: tuple[str, ...]
    partly: bool = False
    """Whether to skip the labels whose texts are missing."""


class SensitivityRecipe(ScratchSettings):
    """The recipe's section `sensitivity`."""

    categories: Words
    category_weight: PositiveFloat = 0.5
    """The weight of each category's loss, where that of being sensitive weighs 1."""
    corpora: tuple[str, ...] = Field(min_length=1)
    without_sources: Words = ()
    """Rows whose `source` is one of these are left out."""
    reads_entities: bool = False
    stand_off: StandOff | None = None
    templates: str | None = None
    template_share: PositiveFloat = 1
    sensitive_from: Share = 0.5
    lessons: SensitivityLessons | None = None


class IdentifierRecipe(EntityRecipe):
    """The section `identifiers`. A corpus without marks trains only the network's entities."""

    from_tagger: bool = False
    """Whether to start from the tagger's weights."""


class DictionaryRecipe(Settings):
    """The section `dictionary`: where the ordinary words come from that are too rare to have a vector."""

    words: tuple[str, ...] = ()
    """Files with an ordinary word or phrase on each line."""
    texts: tuple[str, ...] = ()
    """Raw texts. Their words count if the pack's present tagger mostly takes them for no names."""


class DecisionRecipe(Settings):
    """The section `decision`. It learns from the shares of the tagger's corpora that are `held_out`."""

    draws: PositiveInt = 4
    """How many times each text is taken. In half of them it has other names."""
    units: PositiveInt = 24
    epochs: PositiveInt = 12
    penalty: NonNegativeFloat = 0.001


class StoryRecipe(Settings):
    """The section `stories`: the network that says whom a story protects."""

    corpora: tuple[str, ...] = Field(min_length=1)
    """Files of stories with inline labels."""
    stand_off: StandOff | None = None
    """Labels that point into blocks of lines of raw texts."""
    held_out: Share = 0
    """The share of the stories that no network sees, on which it is scored."""
    networks: PositiveInt = 3
    units: PositiveInt = 80
    epochs: PositiveInt = 20
    learning_rate: PositiveFloat = 0.004
    weight_decay: NonNegativeFloat = 0.1
    dropout: Share = 0.3


class CalibrationRecipe(Settings):
    """The section `calibration`: labelled files that nothing is trained on."""

    entities: tuple[EntityCorpus, ...] = ()
    sentences: tuple[str, ...] = ()


class Recipe(Settings):
    """A whole recipe."""

    format: Format
    seed: int = 1
    vectors: VectorSettings
    dictionary: DictionaryRecipe = DictionaryRecipe()
    tagger: TaggerRecipe
    decision: DecisionRecipe = DecisionRecipe()
    sensitivity: SensitivityRecipe
    identifiers: IdentifierRecipe | None = None
    stories: StoryRecipe | None = None
    best: Ensemble = Ensemble()
    lessons: DistillationRecipe | None = None
    calibration: CalibrationRecipe = CalibrationRecipe()
    dev: tuple[str, ...] = ()
    credits: tuple[Credit, ...] = ()


def load_recipe(path: Path) -> Recipe:
    """Read and validate a recipe, together with those that it extends."""
    recipe = _extended(path, ())
    if (identifiers := recipe.identifiers) and identifiers.from_tagger:
        for key in _SHAPE:
            if getattr(identifiers, key) != getattr(recipe.tagger, key):
                raise ConfigurationError(f"{path}: with `from_tagger`, the identifiers' `{key}` must be the tagger's")
    return recipe


def _extended(path: Path, extended_by: tuple[Path, ...]) -> Recipe:
    if path.resolve() in extended_by:
        raise ConfigurationError(f"{path} extends itself")
    changes = read_yaml(path)
    if (name := changes.pop("extends", None)) is None:
        return load_yaml(path, Recipe)
    base = _extended(path.parent / str(name), (*extended_by, path.resolve()))
    try:
        return Recipe.model_validate(_merged(base.model_dump(), changes))
    except ValidationError as error:
        faults = (f"{place_of(path, key)}: {message}" for key, message in faults_of(error))
        raise ConfigurationError("\n".join(faults)) from None


def _merged(base: Any, changes: Any) -> Any:
    """Merge sections key by key. Anything else is replaced, a list too, and the value `none` removes a key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    both = base | {key: _merged(base.get(key), value) for key, value in changes.items()}
    return {key: value for key, value in both.items() if value != "none"}


def pack_folder_of(recipe: Path) -> Path:
    """Return the folder of a recipe's pack: the recipe's own folder, or the one above it."""
    above = recipe.resolve().parent.parent
    return above if (above / PACK_FILE).exists() and not (recipe.parent / PACK_FILE).exists() else recipe.parent
