"""From tokenized sentences to a pack's vector table and SentencePiece model."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from sewir.errors import InputError
from sewir.models.vectors import normalise

from .pieces import write_pieces
from .settings import VectorSettings
from .table import write_table
from .word2vec import train_word2vec


def build_embeddings(
    sentences: Iterable[list[str]], settings: VectorSettings, folder: Path, seed: int, on_epoch: Callable[[], None]
) -> None:
    counts: Counter[str] = Counter()
    inside_sentences: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as lines:
            for words in sentences:
                forms = normalise(words)
                counts.update(forms)
                inside_sentences.update(forms[1:])
                capitalised.update(form for word, form in zip(words[1:], forms[1:], strict=True) if word[0].isupper())
                print(*forms, file=lines)
        shipped = {word: count for word, count in counts.most_common() if count >= settings.least_count}
        if not shipped:
            raise InputError(f"no word of the raw text occurs {settings.least_count} times: give it more text")
        vectors = train_word2vec(corpus, settings, seed, on_epoch)
    write_table(vectors, {word: capitalised[word] / (inside_sentences[word] or 1) for word in shipped}, folder)
    write_pieces(shipped, settings.pieces, folder)
