"""The plain word2vec + BiLSTM sensitivity detector in three published set-ups, beside the shipped detector.

    python benchmarks/plain_detector.py CORPORA [--lang en] [--recipe FILE] [--shipped-only]

Each set-up of plain_detector.yaml learns from a language's sensitivity/train.jsonl, and its last epoch is scored on
sensitivity/dev.jsonl at a threshold of 0.5. The vectors are skip-gram, from the train sentences and raw news, and stay
frozen. Words are the pack's folded tokens in lower case. Training needs the extra `train`.
"""

import argparse
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from sewir import Anonymizer, InputError, SewirError
from sewir.config import Settings, load_yaml
from sewir.corpora import LabelledSentence, find_files, read_raw, read_sentences
from sewir.evaluation.scores import MatchCounts, ratio
from sewir.packs.pack import load_packs
from sewir.tokenize.tokenizer import Tokenizer

PADDING, UNKNOWN, FIRST_WORD = range(3)
HEADER = "| detector | accuracy | precision | recall | F1 |\n|---|---|---|---|---|"
Words = list[str]


class Setup(Settings):
    """One published choice of hyperparameters."""

    batch: PositiveInt
    rate: PositiveFloat
    dropout: float = Field(ge=0, lt=1)
    epochs: PositiveInt
    optimizer: Literal["Adam", "Nadam", "SGD"]
    dimensions: PositiveInt


class Word2vec(Settings):
    """The settings of the word vectors."""

    window: PositiveInt
    least_count: PositiveInt
    epochs: PositiveInt


class Language(Settings):
    """A language's folder of corpora, and its raw news."""

    folder: str
    news: list[str]


class Recipe(Settings):
    """The contents of plain_detector.yaml."""

    tokens: PositiveInt
    setups: list[Setup]
    seed: NonNegativeInt
    units: PositiveInt
    word2vec: Word2vec
    news_words: NonNegativeInt
    languages: dict[str, Language]


def read_split(folder: Path, split: str) -> list[LabelledSentence]:
    """Read the labelled sentences of a split."""
    path = folder / "sensitivity" / f"{split}.jsonl"
    if not (sentences := read_sentences(path)):
        raise InputError(f"{path} has no sentences")
    return sentences


def read_news(paths: list[Path], words: int) -> Iterator[str]:
    """Yield whole lines, up to a number of words."""
    for line in (line for path in paths for line in read_raw(path)):
        if (words := words - len(line.split())) < 0:
            return
        yield line


def train_vectors(recipe: Recipe, setup: Setup, sentences: list[Words]) -> Any:
    """Train skip-gram vectors."""
    from gensim.models import Word2Vec

    return Word2Vec(
        sentences,
        sg=1,
        vector_size=setup.dimensions,
        window=recipe.word2vec.window,
        min_count=recipe.word2vec.least_count,
        epochs=recipe.word2vec.epochs,
        seed=recipe.seed,
        workers=1,  # with more, the seed does not fix the result
    ).wv


def encode(sentences: list[Words], vocabulary: dict[str, int], tokens: int) -> np.ndarray:
    """Return the words' ids, cut or padded to `tokens` a sentence."""
    rows = np.full((len(sentences), tokens), PADDING)
    for row, words in zip(rows, sentences, strict=True):
        row[: len(words)] = [FIRST_WORD + vocabulary[w] if w in vocabulary else UNKNOWN for w in words[:tokens]]
    return rows


def train_network(recipe: Recipe, setup: Setup, vectors: np.ndarray, rows: np.ndarray, truths: list[bool]) -> Any:
    """Train the BiLSTM on frozen vectors."""
    import keras

    # The BiLSTM does skip the padding. Keras warns that it hands no mask on, and nothing after it needs one.
    warnings.filterwarnings("ignore", "Layer .* does not support masking")
    keras.utils.set_random_seed(recipe.seed)
    table = np.pad(vectors, ((FIRST_WORD, 0), (0, 0)))
    network = keras.Sequential(
        [
            keras.layers.Embedding(*table.shape, weights=[table], mask_zero=True, trainable=False),
            keras.layers.Bidirectional(keras.layers.LSTM(recipe.units)),
            keras.layers.Dropout(setup.dropout),
            keras.layers.Dense(1, activation="sigmoid"),
        ]
    )
    network.compile(getattr(keras.optimizers, setup.optimizer)(setup.rate), "binary_crossentropy")
    network.fit(rows, np.array(truths, dtype=np.float32), batch_size=setup.batch, epochs=setup.epochs, verbose=0)
    return network


def plain_verdicts(recipe: Recipe, lang: str, folder: Path, texts: list[str]) -> Iterator[tuple[str, list[bool]]]:
    """Yield each set-up's name, and which of the texts it takes for sensitive."""
    tokenizer = Tokenizer([load_packs()[lang].script])

    def words(text: str) -> Words:
        return [word.lower() for word in tokenizer.words(text)]

    train = read_split(folder, "train")
    train_words, dev_words = [words(row.text) for row in train], [words(text) for text in texts]
    news = [words(line) for line in read_news(find_files(folder, recipe.languages[lang].news), recipe.news_words)]
    for number, setup in enumerate(recipe.setups, 1):
        vectors = train_vectors(recipe, setup, news + train_words)
        rows = encode(train_words, vectors.key_to_index, recipe.tokens)
        network = train_network(recipe, setup, vectors.vectors, rows, [row.sensitive for row in train])
        scores = network.predict(encode(dev_words, vectors.key_to_index, recipe.tokens), verbose=0)
        yield f"set-up {number}: {setup.optimizer}, {setup.dimensions} dimensions", (scores[:, 0] >= 0.5).tolist()


def table_row(name: str, verdicts: list[bool], truths: list[bool]) -> str:
    """Return a detector's row of scores."""
    tally, right = MatchCounts(), 0
    for verdict, truth in zip(verdicts, truths, strict=True):
        tally.count(labelled=truth, found=verdict)
        right += verdict == truth
    scores = (ratio(right, len(truths)), *(tally.scores[measure] for measure in ("precision", "recall", "f1")))
    return f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |"


def main() -> None:
    """Train the set-ups, and print their scores beside the shipped detector's."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--lang", default="am")
    parser.add_argument("--recipe", type=Path, default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("--shipped-only", action="store_true", help="train nothing: score the shipped detector alone")
    options = parser.parse_args()
    if not options.shipped_only and not all(map(find_spec, ("gensim", "keras", "tensorflow"))):
        parser.error("training needs the extra `train`: pip install '.[train]'")
    try:
        recipe = load_yaml(options.recipe, Recipe)
        if options.lang not in recipe.languages:
            parser.error(f"--lang: the recipe's languages are {', '.join(recipe.languages)}")
        folder = options.corpora / recipe.languages[options.lang].folder
        dev = read_split(folder, "dev")
        texts = [row.text for row in dev]
        analyses = Anonymizer(language=options.lang).analyze_many(texts)
        shipped = [any(sentence.sensitive for sentence in analysis.sentences) for analysis in analyses]
        plain = [] if options.shipped_only else list(plain_verdicts(recipe, options.lang, folder, texts))
    except SewirError as error:
        parser.error(str(error))
    print(HEADER)
    for name, verdicts in [*plain, ("shipped", shipped)]:
        print(table_row(name, verdicts, [row.sensitive for row in dev]))


if __name__ == "__main__":
    main()
