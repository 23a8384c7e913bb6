"""How many missed names a review's doubts lead to, and how long a correction takes.

python benchmarks/review.py LABELLED_FILE
"""

import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from sewir import Anonymizer
from sewir.corpora import read_entities
from sewir.review.corrections import Hide, Reject
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.preview import preview_of
from sewir.review.review import Review
from sewir.text.spans import SpanSet

_SENTENCES = 25  # to a document
_WORDS = 6000  # about 20 pages


def main(path: Path) -> None:
    """Print the counts of doubts and missed names, and then the times."""
    anonymizer, sentences, counts = Anonymizer(), read_entities(path), Counter[str]()
    for first in range(0, len(sentences), _SENTENCES):
        text, names = "", []
        for sentence in sentences[first : first + _SENTENCES]:
            names += [(len(text) + a, len(text) + b) for a, b, tag, _ in sentence.labels if tag in ("PER", "PERSON")]
            text += sentence.text + "\n\n"
        review = Review(anonymizer, read_draft(anonymizer, text.encode(), ""))
        near = [(doubt.start, doubt.end) for doubt in review.draft.doubts if doubt.kind == "near miss"]
        missed = [name for name in names if not review.state.hidden.touches(*name)]
        counts.update(doubt.kind for doubt in review.draft.doubts)
        counts.update({"words": len(text.split()), "names": len(names), "names missed": len(missed)})
        counts["missed names with a near miss"] += sum(SpanSet(near).touches(*name) for name in missed)
        counts["near misses in a name"] += sum(SpanSet(names).touches(*span) for span in near)
    for name, number in counts.items():
        print(f"{name}: {number:,}")
    _time(anonymizer, " ".join(islice(cycle(" ".join(sentence.text for sentence in sentences).split()), _WORDS)))


def _time(anonymizer: Anonymizer, text: str) -> None:
    stored = (draft := read_draft(anonymizer, text.encode(), "")).dump()
    near_misses = ((doubt.start, doubt.end) for doubt in draft.doubts if doubt.kind == "near miss")
    first, last = next(near_misses, (0, text.index(" ")))
    for correction in (Reject(entity=draft.findings[0].entity), Hide(start=first, end=last)):
        seconds = []
        for _ in range(5):
            start = time.process_time()
            preview_of(Review(anonymizer, ReviewDraft.load(stored)).corrected(correction))
            seconds.append(time.process_time() - start)
        print(f"{correction.action} in {len(text.split()):,} words: {median(seconds):.2f} s of CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
