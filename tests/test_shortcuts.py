"""What is done for speed changes no answer."""

import gc
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest
import regex

from sewir import Anonymizer
from sewir.config import folder_of, load_yaml, read_yaml
from sewir.detect.patterns.expressions import ExpressionBuilder
from sewir.detect.patterns.matcher import MatcherIndex, PatternMatcher
from sewir.detect.patterns.schema import HINTS, PatternFile, Shape, load_patterns
from sewir.models.word_cache import WordCache
from sewir.packs.pack import load_packs
from sewir.packs.schema import Declaration, WordLists
from sewir.text.router import Router

PACKS = load_packs()
ROUTER = Router(PACKS, "auto")
VALUES = [
    *("25th day of September, 2012 E.C", "May 5, 2012", "5 Pagume 2011", "05/11/2012 ዓ.ም.", "2012-11-05", "1 Dec-12"),
    *("ሐምሌ አምስት ቀን ፲፱፻፹፯ ዓ.ም", "12 ታኅሣሥ 2009", "ኖቬምበር 3", "የ34 ዓመቷ", "a 34-year-old", "sixty years of age"),
    *("+251 (0) 91 123 4567", "0911-23-45-67/68", "020 7946 0958", "+49 30 22701234", "536-22-1457", "0012345678"),
    *("4111 1111 1111 1111", "GB82 WEST 1234 5698 7654 32", "1234 5678 9012", "3-B54321 አ.አ", "አ.አ 3-54321"),
    *("12, 18 Elm Tree Road NW, Flat 2", "Article 41(1)", "አዋጅ ቁጥር 361/1995", "USD 4,500", "version 1.2.3"),
    *("123e4567-e89b-12d3-a456-426614174000", "3.14159265358979", "MT84 MALT 0110 0001 2345 MTLC AST0 01S"),
]


@pytest.fixture(scope="module")
def texts(root):
    cases = [json.loads(line)["text"] for line in (root / "tests/cases/text.jsonl").read_text("utf-8").splitlines()]
    random, filler = Random(0), "and the file was read again by the clerk ጉዳዩ በዝርዝር ታይቶ "
    return cases + [
        "".join(f"{value} {filler[: random.choice([0, 4, 55])]} " for value in random.sample(VALUES, 6))
        for _ in range(60)
    ]


@pytest.mark.parametrize("code", [None, *PACKS])
def test_a_patterns_hints_lose_no_value(root, texts, code):
    pack = PACKS.get(code)
    file = load_patterns(pack.folder if pack else folder_of("sewir.rules"))
    builder = ExpressionBuilder(PACKS.values(), ROUTER.tokenizer.normalizer)
    values = regex.sub("[⟦⟧]", "", (root / "tests/detect/patterns/values.txt").read_text("utf-8")).splitlines()
    views = [ROUTER.tokenizer.normalizer.view(text.replace("↵", "\n")).text for text in (*texts, *values)]
    views = [view for view in views if not pack or pack.letter.search(view)]
    hinted = [shape for shape in (*file.patterns, *file.stays) if any(getattr(shape, hint) for hint in HINTS)]
    no_hints = {hint: Shape.model_fields[hint].default for hint in HINTS}
    found = 0
    for shape in hinted:
        slow = MatcherIndex([PatternMatcher(shape.model_copy(update=no_hints), builder, regex.compile)])
        quick = MatcherIndex([PatternMatcher(shape, builder)])
        expected = [(views[index], span) for index, _, span in slow.find(views)]
        assert [(views[index], span) for index, _, span in quick.find(views)] == expected, shape.regex
        found += len(expected)
    assert found > 50


@pytest.mark.parametrize("pack", PACKS.values())
def test_the_expressions_that_are_not_checked_on_loading_compile(pack):
    parts = (
        read_yaml(folder_of("sewir.rules") / "patterns.yaml")["parts"]
        | read_yaml(pack.folder / "patterns.yaml")["parts"]
    )
    assert load_yaml(pack.folder / "patterns.yaml", PatternFile, parts) == load_patterns(pack.folder)
    assert load_yaml(pack.folder / "words.yaml", WordLists) == pack.word_lists
    assert load_yaml(pack.folder / "pack.yaml", Declaration) == pack.declaration


def test_both_engines_give_the_same_tokens(texts):
    splitter = ROUTER.tokenizer._token
    views = [
        ROUTER.tokenizer.normalizer.view(text).text for text in [*texts, "Zoë O'Neil's ǅ ẞ Ωmega أحمد e\u0301\u0302"]
    ]
    quick = [view for view in views if not isinstance(splitter.for_text(view), regex.Pattern)]
    assert len(quick) > 100
    assert [splitter.for_text(view).split(view) for view in quick] == [splitter._whole.split(view) for view in quick]


def test_values_that_are_tokenized_together_get_the_words_that_they_get_alone():
    tokenizer = Anonymizer().pipeline.router.tokenizer
    plain = [
        "Ida Lowell",
        "ሐጎስ ኃይሉ",
        "አቶዘሪሁን ዓለሙ",
        " ",
        "Ｔom  Ashby",
        "ida%41b",
        "Zoe\u0308",
        "张伟",
        "Ida Lowell",
        "\u3164",
    ]
    for values in (plain, [*plain, "Aበበ Aለሙ"], [*plain, "ዯረጀ ታዯሰ", "አልማዝ"], ["12"], []):
        assert list(tokenizer.words_of_many(values * 20)) == list(map(tokenizer.words, values * 20))


def test_an_answer_is_the_same_in_a_process_that_has_read_nothing(texts):
    program = "import json,sys; from sewir import Anonymizer as A; print(*map(A().analyze, json.load(sys.stdin)))"
    fresh = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(texts[::-9]), capture_output=True, text=True
    )
    analyses = list(Anonymizer().analyze_many(texts))
    assert fresh.stdout.strip() == " ".join(map(str, analyses[::-9]))


def test_no_rare_word_and_no_number_stays_in_memory():
    list(Anonymizer().anonymize_many(["Mr Zebulonix was 87 in the year. አቶ ዘቡሎኒክስ በ፲፱፻፹፯ ዓ.ም ፹፯ ዓመታቸው ነበር።"] * 2))
    kept = {word.lower() for cache in gc.get_objects() if type(cache) is WordCache for word in cache._rows}
    assert "year" in kept
    assert kept.isdisjoint({"zebulonix", "ዘቡሎኒክስ", "87", "፹፯", "፲፱፻፹፯"})


def test_the_word_cache_gives_each_word_its_own_value_when_it_is_full_and_shared_by_threads():
    cache = WordCache(lambda word: int(word) % 7 > 0)

    def is_right(seed):
        numbers = Random(seed).choices(range(80_000), k=6000)
        rows, factor = cache.rows_of(list(map(str, numbers))), 2 + seed % 2
        values = cache.look_up(f"times {factor}", rows, lambda places: factor * np.take(numbers, places))
        return values.tolist() == [factor * number for number in numbers]

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_right, range(24)))
    assert 30_000 < len(cache._rows) < 35_000
