from itertools import product

import numpy as np
import pytest

from sewir.models.taggers import Tagging, sequences, vote


def tagging(tags):
    return Tagging(np.array(tags, dtype=float), np.zeros((len(tags), 2, 5), dtype=np.float32))


def is_valid(tags):
    return all(tag % 2 or not tag or before in (tag, tag - 1) for before, tag in zip([0, *tags], tags, strict=False))


def test_two_in_doubt_beat_one_who_is_sure_only_in_a_hard_vote():
    taggings = [tagging([[0.6, 0.4, 0]]), tagging([[0.6, 0.4, 0]]), tagging([[0, 1, 0]])]
    chosen = {kind: sequences(vote(taggings, [1, 1, 1], [1], kind).tags, [1]) for kind in ("hard", "soft")}
    assert chosen == {"hard": [[0]], "soft": [[1]]}


@pytest.mark.parametrize("kind", ["hard", "soft"])
def test_a_vote_gives_the_best_valid_sequence(kind):
    random, lengths = np.random.default_rng(0), [4, 1, 3]
    for _ in range(30):
        taggings = [tagging(random.dirichlet([0.3] * 5, sum(lengths))) for _ in range(3)]
        shares = vote(taggings, random.uniform(1, 2, 3), lengths, kind).tags
        for tags, line in zip(sequences(shares, lengths), np.split(shares, [4, 5]), strict=True):
            steps = range(len(line))
            best = max(line[steps, other].sum() for other in product(range(5), repeat=len(line)) if is_valid(other))
            assert is_valid(tags)
            assert line[steps, tags].sum() == pytest.approx(best)
