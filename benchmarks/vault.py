"""CPU time of the 500th document that goes into a vault, against that of the 50th.

    python benchmarks/vault.py

Each document is a letter about two invented persons, with their phones and e-mail addresses, in English and Amharic by
turns. Hardly a name comes twice, so the vault grows with every letter and the lists of pseudonyms run out. Two vaults
are filled, and the same 21 letters then go into each in turn, as its 40th to 60th and its 490th to 510th; a figure is
the median of those.

The vault is named by its `path` to `anonymize`, or to `anonymize_many` (`many`), or is a `Vault` that is `kept` between
calls, or one in `memory`. For `files`, two processes take turns to anonymize text files, as those of a folder run do.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from itertools import cycle, product
from multiprocessing import get_context
from pathlib import Path

from sewir import Anonymizer, Vault

KEY = "a key for the benchmark"
STYLES = {"default": None, "numbered": "numbered", "pseudonym": "pseudonym"}
WAYS = ["path", "many", "kept", "memory", "files"]
EARLY, AROUND, PROCESSES = 50, 10, 2
LETTERS = [
    (
        [consonant + vowel for consonant in "bdfgklmnrstvz" for vowel in "aeiou"],
        "Dear Mr {0} {1},\n\nThank you for your letter about the lease of the shop. We have passed it to Mrs {2} {3},"
        " who keeps the file. The committee met last week and agreed that the rent stays as it is until the roof has"
        " been mended. Please bring the signed copy and your receipts to the office before the end of the month. If you"
        " cannot come, call Mrs {3} on 09{4} or write to {6}@example.et. We have 09{5} as your own number; tell us if"
        " it has changed. The office is closed on public holidays.\n\nYours sincerely,\nThe housing office",
    ),
    (
        list("በቡቢባቦደዱዲዳዶገጉጊጋጎከኩኪካኮለሉሊላሎመሙሚማሞነኑኒናኖረሩሪራሮተቱቲታቶዘዙዚዛዞ"),
        "ለአቶ {0} {1}\n\nስለ ሱቁ ኪራይ የጻፉት ደብዳቤ ደርሶናል። ጉዳዩን መዝገቡን ለያዙት ለወ/ሮ {2} {3} አስተላልፈናል። ኮሚቴው ባለፈው ሳምንት"
        " ተሰብስቦ ጣሪያው እስኪጠገን ድረስ ኪራዩ ባለበት እንዲቆይ ወስኗል። የተፈረመውን ቅጂ እና ደረሰኞችዎን ከወሩ መጨረሻ በፊት ወደ"
        " ጽሕፈት ቤቱ ይዘው ይምጡ። መምጣት ካልቻሉ ለወ/ሮ {2} በ09{4} ይደውሉ ወይም ወደ {6}@example.et ይጻፉ። የእርስዎ ስልክ 09{5}"
        " መሆኑ ተመዝግቧል፤ ከተቀየረ ያሳውቁን። ጽሕፈት ቤቱ በበዓላት ቀን ዝግ ነው።\n\nከሰላምታ ጋር\nየቤቶች ጽሕፈት ቤት",
    ),
]


def letters(count: int) -> Iterator[str]:
    """Yield letters, the same in every run."""
    draw = random.Random(0)
    for number in range(count):
        syllables, template = LETTERS[number % len(LETTERS)]
        names = ("".join(draw.choices(syllables, k=4)).title() for _ in range(4))
        phones = (f"11{draw.randrange(10**6):06}" for _ in range(2))
        yield template.format(*names, *phones, f"desk{number}")


@cache
def anonymizer(style: str | None) -> Anonymizer:
    """Return this process's anonymizer for a style."""
    return Anonymizer(style=style, key=KEY)


def cpu_time(call: Callable[[], object]) -> float:
    """Return the CPU time of a call, in milliseconds."""
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def time_file(style: str | None, text: str, vault: Path) -> float:
    """Return the CPU time of anonymizing a text file into a vault."""
    (source := vault.with_name("letter.txt")).write_text(text, encoding="utf-8")
    return cpu_time(partial(anonymizer(style).anonymize_file, source, vault.with_name("out.txt"), vault=vault))


def timer(way: str, style: str | None, path: Path, pools: list[Executor]) -> Callable[[str], float]:
    """Return a function that puts a letter into a vault, and gives the CPU time of that."""
    if way == "files":
        turns = cycle(pool for pool in pools for _ in LETTERS)
        return lambda text: next(turns).submit(time_file, style, text, path).result()
    if way == "many":
        return lambda text: cpu_time(lambda: list(anonymizer(style).anonymize_many([text], vault=path)))
    vault = {"path": path, "kept": Vault(path), "memory": Vault()}[way]
    return lambda text: cpu_time(partial(anonymizer(style).anonymize, text, vault=vault))


def medians(way: str, style: str | None, places: tuple[int, int], pools: list[Executor]) -> list[float]:
    """Return the median CPU time of the letters around each of two places in a vault."""
    texts = list(letters(max(places) + AROUND))
    with tempfile.TemporaryDirectory() as folder:
        timers = [timer(way, style, Path(folder, f"{place}.vault"), pools) for place in places]
        for add, place in zip(timers, places, strict=True):
            for text in texts[: place - 1 - AROUND]:
                add(text)
        rows = [[add(text) for add in timers] for text in texts[-1 - 2 * AROUND :]]
    return list(map(statistics.median, zip(*rows, strict=True)))


def main() -> None:
    """Print a row for each way of naming the vault and each style."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument(
        "--ways", nargs="+", default=(ways := ["path", "many", "kept", "memory", "files"]), choices=ways
    )
    parser.add_argument("--styles", nargs="+", default=list(STYLES), choices=list(STYLES))
    options = parser.parse_args()
    print(f"| vault | style | {EARLY}th, ms | {options.documents}th, ms | ratio |\n|---|---|---|---|---|")
    with ExitStack() as stack:
        pools = [stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for _ in range(PROCESSES)]
        for way, name in product(options.ways, options.styles):
            early, late = medians(way, STYLES[name], (EARLY, options.documents), pools)
            print(f"| {way} | {name} | {early:.1f} | {late:.1f} | {late / early:.2f} |", flush=True)


if __name__ == "__main__":
    main()
