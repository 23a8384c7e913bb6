"""The policy `sensitive` on the labelled stories that a pack's recipe holds out.

    python benchmarks/stories.py CORPORA [LANGUAGE...]

CORPORA has the folders amharic/ and english/. A protected person or a lead counts as hidden if no letter of any of its
mentions is left, and a mention of anyone else as kept if no letter of it is touched.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from sewir import Anonymizer, Result
from sewir.corpora import LabelledText
from sewir.corpora.stories import FACT, LEADS
from sewir.models.story_network import PROTECTED_ROLES
from sewir.packs.pack import load_pack
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import RECIPE_FILE, load_recipe

MEASURES = PROTECTED, PUBLIC, BYSTANDERS, OF_LEADS, RIGHT = (
    "protected hidden",
    "public kept",
    "bystanders kept",
    "leads hidden",
    "edits right",
)


def outcomes(story: LabelledText, result: Result) -> Iterator[tuple[str, bool]]:
    """Yield a measure, and whether it is met, for each person, lead and edit of a story."""
    edited = {offset for edit in result.edits for offset in range(edit.start, edit.end)}
    wanted, are_hidden = set[int](), defaultdict[tuple[str, str], list[bool]](list)
    for start, end, tag, _ in story.labels:
        letters, role = {offset for offset in range(start, end) if story.text[offset].isalnum()}, tag.partition("/")[0]
        if role in ("public", "bystander"):
            yield PUBLIC if role == "public" else BYSTANDERS, edited.isdisjoint(letters)
        elif role != FACT:
            wanted |= letters
            if role in LEADS or role in PROTECTED_ROLES:
                key = (OF_LEADS, story.text[start:end]) if role in LEADS else (PROTECTED, tag)
                are_hidden[key].append(edited >= letters)
    yield from ((measure, all(mentions)) for (measure, _), mentions in are_hidden.items())
    yield from ((RIGHT, not wanted.isdisjoint(range(edit.start, edit.end))) for edit in result.edits)


def main(corpora: str, *codes: str) -> None:
    """Print a row for the written and for the real stories of each language."""
    print(f"| stories | {' | '.join(MEASURES)} |", "|---" * (1 + len(MEASURES)) + "|", sep="\n")
    for pack in map(load_pack, codes or ("am", "en")):
        settings, sources = (
            load_recipe(pack.folder / RECIPE_FILE).stories,
            CorpusLoader(pack, Path(corpora, pack.folder.name)),
        )
        written = sources.stories(settings.model_copy(update={"stand_off": None}), held_out=True)
        real = sources.stories(settings, held_out=True)[len(written) :]
        for name, stories in (("written", written), ("real", real)):
            results = Anonymizer("sensitive", language=pack.code).anonymize_many(story.text for story in stories)
            met = defaultdict[str, list[bool]](list)
            for story, result in zip(stories, results, strict=True):
                for measure, is_met in outcomes(story, result):
                    met[measure].append(is_met)
            cells = (f"{mean(met[measure] or [0]):.2f} of {len(met[measure])}" for measure in MEASURES)
            print(f"| {len(stories)} {name}, {pack.code} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
