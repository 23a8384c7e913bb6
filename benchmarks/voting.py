"""Each tagger of a pack alone, and their votes: F1 of the tag sequences, with no patterns or name rules.

    python benchmarks/voting.py PACK FILE...

Voters with snapshots count as runs of one design. Their rows give the mean and the standard deviation over the runs.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, stdev

from sewir import Anonymizer
from sewir.evaluation.tasks import evaluate_in_detail
from sewir.models.batch import Batch
from sewir.models.manifest import Vote, Voter
from sewir.models.taggers import Tagger, TagScores
from sewir.packs.pack import BEST, load_pack

Row = tuple[str, Vote, list[list[Voter]]]
"""A name, a kind of vote, and who votes in each run."""


class CachedTagger:
    """Caches a tagger's scores, so that a slow one reads each file once."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._known: dict[str, TagScores] = {}

    def scores(self, batch: Batch) -> TagScores:
        """Return the scores of a batch."""
        if (key := repr(batch.lines())) not in self._known:
            self._known[key] = self._tagger.scores(batch)
        return self._known[key]


def rows(voters: list[Voter]) -> Iterator[Row]:
    """Yield the table's rows: each tagger alone, and their votes."""
    snapshots: dict[str, list[Voter]] = defaultdict(list)
    for voter in voters:
        run, is_snapshot, _ = voter.file.partition("-epoch-")
        if is_snapshot:
            snapshots[f"{run}.onnx"].append(voter)
    finished = [voter for voter in voters if "-epoch-" not in voter.file]
    seeds = [voter for voter in finished if voter.file in snapshots]
    kinds: tuple[Vote, ...] = ("hard", "soft")
    if snapshots:
        yield "last epoch", "soft", [run[-1:] for run in snapshots.values()]
        yield from ((f"last epochs, {kind} vote", kind, [*snapshots.values()]) for kind in kinds)
        yield "averaged weights", "soft", [[voter] for voter in seeds]
        yield from ((f"seeds, {kind} vote", kind, [seeds]) for kind in kinds)
    yield from ((voter.file, "soft", [[voter]]) for voter in finished if voter not in seeds)
    yield from ((f"all, {kind} vote", kind, [finished]) for kind in kinds)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path, help="its folder")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    pack = load_pack(str(args.pack))
    anonymizer, networks = Anonymizer(language=pack.code, packs=[args.pack]), pack.networks_for(BEST)
    taggers = {voter: CachedTagger(tagger) for voter, tagger in networks.taggers.items()}

    def cell(kind: Vote, runs: list[list[Voter]], file: Path) -> str:
        networks.manifest, scores = networks.manifest.model_copy(update={"vote": kind}), []
        for voters in runs:
            networks.taggers = {voter: taggers[voter] for voter in voters}
            scores.append(evaluate_in_detail(anonymizer, file, tagger_tier=BEST).headline["f1"])
        return f"{mean(scores):.3f}" + (f" ± {stdev(scores):.3f}" if len(scores) > 1 else "")

    print("| |", *(f"{file.parent.name} |" for file in args.files))
    print("|---" * (1 + len(args.files)) + "|")
    for name, kind, runs in rows([*taggers]):
        print(f"| {name} |", *(f"{cell(kind, runs, file)} |" for file in args.files), flush=True)


if __name__ == "__main__":
    main()
