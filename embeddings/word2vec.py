"""word2vec with subwords (FastText), trained by gensim."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from gensim.models import FastText
from gensim.models.callbacks import CallbackAny2Vec

from .settings import VectorSettings


class _Reporter(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, report: Callable[[], None]) -> None:
        self._report = report

    def on_epoch_end(self, model: Any) -> None:
        self._report()


def train_word2vec(corpus: Path, settings: VectorSettings, seed: int, on_epoch: Callable[[], None]) -> Any:
    """Gives gensim's keyed vectors. `corpus` has one sentence a line, with spaces between its normalised words."""
    model = FastText(
        corpus_file=str(corpus),
        sg=1,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=max(1, settings.least_count // 2),
        min_n=settings.subwords[0],
        max_n=settings.subwords[1],
        bucket=settings.buckets,
        epochs=settings.epochs,
        alpha=0.05,
        sample=1e-4,
        seed=seed,
        workers=settings.workers,
        callbacks=[_Reporter(on_epoch)],
    )
    return model.wv
