"""A language pack: a folder of YAML, word lists and models. Each part is loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

import regex

from sewir.config import load_yaml
from sewir.networks.runtime import Networks
from sewir.packs.lexicon import Lexicon
from sewir.packs.schema import ConfidentialWords, Declaration, HeaderWords, Substitutions, TermWords, WordLists
from sewir.packs.spelling import Speller

PACK_FILE = "pack.yaml"
MODELS = "models"
TIERS = FAST, BEST = "fast", "best"


class Pack:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.declaration = load_yaml(folder / PACK_FILE, Declaration)
        self.code = self.declaration.code
        self.script = self.declaration.script
        self.letter = regex.compile(rf"\p{{{self.script.name}}}")

    def __repr__(self) -> str:
        return f"Pack({self.code})"

    @cached_property
    def word_lists(self) -> WordLists:
        return load_yaml(self.folder / "words.yaml", WordLists)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.folder, self.declaration, self.word_lists)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.declaration)

    @cached_property
    def substitutions(self) -> Substitutions:
        return load_yaml(self.folder / "substitutions.yaml", Substitutions)

    @cached_property
    def term_words(self) -> TermWords:
        path = self.folder / "terms.yaml"
        return load_yaml(path, TermWords) if path.exists() else TermWords()

    @cached_property
    def header_words(self) -> HeaderWords:
        path = self.folder / "columns.yaml"
        return load_yaml(path, HeaderWords) if path.exists() else HeaderWords()

    @cached_property
    def confidential_words(self) -> ConfidentialWords:
        path = self.folder / "confidential.yaml"
        return load_yaml(path, ConfidentialWords) if path.exists() else ConfidentialWords({})

    @cached_property
    def networks(self) -> Networks:
        return Networks(self.folder / MODELS, self.lexicon.listed)

    def networks_for(self, tier: str) -> Networks:
        return self._ensemble if tier == BEST else self.networks

    @cached_property
    def _ensemble(self) -> Networks:
        return self.networks.with_voters()
