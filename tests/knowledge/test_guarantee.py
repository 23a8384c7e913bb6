"""Against brute force: every combination of the terms that can be read in the output."""

import random
import re
from itertools import combinations

import pytest

from sewir import Anonymizer, Policy

WORDS = ["copper", "barley", "cotton", "timber", "honey", "salt", "coffee", "leather", "marble", "pepper"]
PHRASES = ["copper salt", "salt honey", "barley and timber", "cotton coffee pepper"]


def fewest(persons, terms):
    combined = (set(some) for size in range(len(terms) + 1) for some in combinations(terms, size))
    return min(filter(None, (sum(some <= person for person in persons) for some in combined)))


def readable(text, terms):
    return [term for term in terms if re.search(rf"\b{term}\b", text)]


def register_of(persons):
    return "name,goods\n" + "".join(f"Person {n},{'; '.join(sorted(goods))}\n" for n, goods in enumerate(persons))


@pytest.mark.parametrize("seed", range(12))
def test_no_combination_left_fits_too_few(build, seed):
    draw = random.Random(seed)
    has_phrases = seed % 2
    terms = WORDS + PHRASES * has_phrases
    shares = {term: draw.choice([0.05, 0.3, 0.6, 0.9]) for term in terms}
    persons = [{term for term in terms if draw.random() < shares[term]} for _ in range(draw.randint(8, 90))]
    index = build({"traders.csv": register_of(persons)})
    for choice in ("greedy", "random"):
        k = draw.randint(2, 6)
        anonymizer = Anonymizer(Policy(extends="k-anonymity", choice=choice, seed=seed), knowledge=index, k=k)
        for _ in range(6):
            text = f"They sold {' as well as '.join(draw.choices(terms, k=draw.randint(1, 10)))}."
            keep = draw.sample(WORDS, draw.choice([0, 0, 2]))
            result = anonymizer.anonymize(text, keep=keep)
            left, kept = readable(result.text, terms), readable(text, keep)
            assert set(kept) <= set(left)
            assert min(k, fewest(persons, kept)) <= result.anonymity.k <= fewest(persons, left)
            if not has_phrases:
                assert result.anonymity.k == fewest(persons, left)
                assert all(result.text.count(term) == text.count(term) for term in left)
                needless = [t for t in readable(text, terms) if t not in left and fewest(persons, [*left, t]) >= k]
                assert not needless
            assert anonymizer.anonymize(text, keep=keep) == result


def test_a_combination_of_five_counts_though_every_four_are_safe(build, masked):
    five = set(WORDS[:5])
    index = build({"traders.csv": register_of([five, *(five - {term} for term in five)])})
    assert list(masked(index, f"They sold {', '.join(WORDS[:5])}.").values()) == ["with the goods, fits 1 person"]
    assert masked(index, f"They sold {', '.join(WORDS[:4])}.") == {}


def test_a_term_inside_a_hidden_one_makes_no_other_go(build, masked):
    persons = [{"copper salt", "copper", "honey"}, {"copper"}, {"copper"}, {"honey"}]
    index = build({"traders.csv": register_of(persons)})
    assert list(masked(index, "They sold copper salt, and honey.")) == ["copper salt"]
    assert list(masked(index, "They sold copper salt, and honey, and copper.")) == ["copper salt", "honey"]


def test_the_seed_decides_a_random_choice(index):
    policies = [Policy(extends="k-anonymity", choice="random", seed=seed, k=2) for seed in range(6)]
    texts = {Anonymizer(policy, knowledge=index).anonymize("A midwife from Gondar.").text for policy in policies}
    assert texts == {"A [hidden] from Gondar.", "A midwife from [place]."}
