#!/bin/sh
# Writes the files under debian/ that the packs' recipes name into a corpus folder: gather.sh CORPORA.
# It needs Debian 12's apt, and installs nothing.
set -eu
corpora=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial
apt-get -qq -o Dir::State::Lists="$scratch/lists" -o Acquire::Languages=en update
apt-get -qq -o Dir::State::Lists="$scratch/lists" download libreoffice-l10n-am wordnet-base wamerican-insane wbritish-insane
for package in *.deb; do dpkg -x "$package" .; done
/usr/lib/apt/apt-helper cat-file lists/*_bookworm_main_i18n_Translation-en* > descriptions
python3 - "$corpora" <<'PYTHON'
import gettext, re, sys
from pathlib import Path


def write(language, name, lines):
    path = Path(sys.argv[1], language, "debian", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(sorted({" ".join(line.split()) for line in lines} - {""})), encoding="utf-8")


def read(path):
    return Path(path).read_text(encoding="utf-8")


def plain(message):
    return re.sub(r"[_~]|%\w+%?|\$\(?\w+\)?\$?|<[^>]*>", "", message.rpartition("\x04")[2])


catalogs = [gettext.GNUTranslations(path.open("rb"))._catalog for path in Path("usr").rglob("*.mo")]
messages = [pair for catalog in catalogs for pair in catalog.items() if isinstance(pair[0], str) and pair[0]]
write("english", "interface.txt", (plain(english) for english, _ in messages))
write("amharic", "interface.txt", (plain(amharic) for _, amharic in messages if re.search("[ሀ-ፚ]", amharic)))

records = (record.partition("Description-en:")[2] for record in read("descriptions").split("\n\n"))
write("english", "packages.txt", (record.replace("\n", ". ", 1).partition("\n .\n")[0] for record in records))

# WordNet's files of acts, animals, artifacts, the body, knowledge, messages, food, plants, states and substances.
kinds, things = {"04", "05", "06", "08", "09", "10", "13", "20", "26", "27"}, []
for fields in map(str.split, read("usr/share/wordnet/data.noun").split("\n")):
    if fields[2:3] == ["n"] and fields[1] in kinds and "@i" not in fields:
        things += [lemma.replace("_", " ") for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
write("english", "things.txt", (thing for thing in things if " " in thing or thing.islower()))

words = {word for path in Path("usr/share/dict").glob("*-insane") for word in read(path).split()}
write("english", "words.txt", (word for word in words if word.isalpha() and word.islower() and word.title() not in words))
PYTHON
