"""The settings of the word vectors, which can be read without gensim."""

from pydantic import PositiveInt

from sewir.config import Settings


class VectorSettings(Settings):
    """The section `vectors` of a recipe."""

    texts: tuple[str, ...]
    """Glob patterns below the corpus folder."""
    dimensions: PositiveInt = 100
    window: PositiveInt = 3
    epochs: PositiveInt = 6
    subwords: tuple[PositiveInt, PositiveInt] = (3, 5)
    """The shortest and the longest run of letters that is hashed."""
    buckets: PositiveInt = 80_000
    least_count: PositiveInt = 10
    """The corpora name real people, so a rarer word is not shipped."""
    pieces: PositiveInt = 8000
    workers: PositiveInt = 1
