"""A language pack: a folder of YAML, word lists and models. Each part is loaded when it is first needed."""

import os
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TypeVar

import regex

from sewir.config import Settings, context_for, folder_of, load_yaml
from sewir.errors import ConfigurationError
from sewir.models.decision import DECISION_FILE, NameDecision
from sewir.models.networks import Networks
from sewir.models.story_network import STORIES_FILE, StoryNetwork
from sewir.packs.lexicon import Lexicon
from sewir.packs.rewriting import Generalizations, Grammar, Inventions
from sewir.packs.schema import (
    ConfidentialWords,
    Declaration,
    HeaderWords,
    RegisterHeaders,
    Substitutions,
    TermWords,
    WordLists,
)
from sewir.packs.spelling import Speller
from sewir.tokenize.tokenizer import Tokenizer
from sewir.values import PERSON

PACK_FILE = "pack.yaml"
MODELS = "models"
TIERS = FAST, BEST = "fast", "best"

_File = TypeVar("_File", bound=Settings)


class Pack:
    """The data and the models of one language."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.declaration = load_yaml(folder / PACK_FILE, Declaration, context_for(folder))
        self.code = self.declaration.code
        self.script = self.declaration.script
        self.letter = regex.compile(rf"\p{{{self.script.name}}}")

    def __repr__(self) -> str:
        return f"Pack({self.code})"

    @cached_property
    def word_lists(self) -> WordLists:
        """The contents of words.yaml."""
        return load_yaml(self.folder / "words.yaml", WordLists, context_for(self.folder))

    @cached_property
    def lexicon(self) -> Lexicon:
        """The word lists as sets, and the clitics."""
        return Lexicon(self.folder, self.declaration, self.word_lists)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The tokenizer for text that is in this pack's language alone."""
        return Tokenizer([self.script])

    @cached_property
    def speller(self) -> Speller:
        """The rules by which the spellings of a name are equal."""
        return Speller(self.declaration)

    @cached_property
    def substitutions(self) -> Substitutions:
        """The contents of substitutions.yaml."""
        return load_yaml(self.folder / "substitutions.yaml", Substitutions)

    @cached_property
    def term_words(self) -> TermWords:
        """The contents of terms.yaml."""
        return self._optional("terms.yaml", TermWords)

    @cached_property
    def header_words(self) -> HeaderWords:
        """The contents of columns.yaml."""
        return self._optional("columns.yaml", HeaderWords)

    @cached_property
    def register_headers(self) -> RegisterHeaders:
        """The headers of a register. They are in columns.yaml, or in an earlier pack's terms.yaml."""
        words = self.header_words
        return self.term_words.columns or words.registers.model_copy(update={"totals": words.totals})

    @cached_property
    def confidential_words(self) -> ConfidentialWords:
        """The contents of confidential.yaml."""
        path = self.folder / "confidential.yaml"
        return load_yaml(path, ConfidentialWords) if path.exists() else ConfidentialWords({})

    @cached_property
    def grammar(self) -> Grammar:
        """The contents of grammar.yaml."""
        return self._optional("grammar.yaml", Grammar)

    @cached_property
    def inventions(self) -> Inventions:
        """The contents of pseudonyms.yaml."""
        return self._optional("pseudonyms.yaml", Inventions)

    @cached_property
    def generalizations(self) -> Generalizations:
        """The contents of generalizations.yaml."""
        return self._optional("generalizations.yaml", Generalizations)

    @cached_property
    def networks(self) -> Networks:
        """The networks of the fast tier."""
        return Networks(self.folder / MODELS, self.lexicon.listed)

    @cached_property
    def name_decision(self) -> NameDecision | None:
        """The decision that corrects the tagger's names. An earlier pack takes the installed one's of its code."""
        manifest = self.networks.manifest
        is_earlier = "decision" not in manifest.recipe and PERSON in manifest.types
        folders = (pack.folder / MODELS for pack in (self, *_installed() * is_earlier) if pack.code == self.code)
        return next((NameDecision.load(folder) for folder in folders if (folder / DECISION_FILE).exists()), None)

    @cached_property
    def story_network(self) -> StoryNetwork | None:
        """The network that says whom a story protects, if the pack has one."""
        return StoryNetwork.load(self.folder / MODELS) if (self.folder / MODELS / STORIES_FILE).exists() else None

    def is_frequent(self, form: str) -> bool:
        """Tell whether the word vectors have a word. This loads no models, since a pack in training has none."""
        return "networks" in self.__dict__ and self.networks.encoder.vectors.is_frequent(form)

    def networks_for(self, tier: str) -> Networks:
        """Return the networks of a tier."""
        return self._ensemble if tier == BEST else self.networks

    @cached_property
    def _ensemble(self) -> Networks:
        return self.networks.with_voters()

    def _optional(self, name: str, model: type[_File]) -> _File:
        path = self.folder / name
        return load_yaml(path, model) if path.exists() else model()


_ENTRY_POINTS = "sewir.packs"


def load_packs(folders: Iterable[str | os.PathLike[str]] = ()) -> dict[str, Pack]:
    """Return the installed packs and those in some folders, by code. Of two with one code, the later counts."""
    return {pack.code: pack for pack in [*_installed(), *(_named(Path(folder)) for folder in folders)]}


def load_pack(name: str) -> Pack:
    """Return an installed pack by its code, or another by its folder."""
    return load_packs().get(name) or _named(Path(name))


def packs_declaring(setting: Callable[[Pack], object], packs: Iterable[Pack]) -> list[Pack]:
    """Return the packs that have an optional setting. If one lacks it, the installed pack with its code is used."""
    return list({pack.code: pack for pack in (*_installed(), *packs) if setting(pack)}.values())


def _named(folder: Path) -> Pack:
    """Load the pack in a folder. It is cached until one of its files changes."""
    if not (folder / PACK_FILE).is_file():
        raise ConfigurationError(f"{folder} is no language pack: it has no {PACK_FILE}")
    files = [*folder.glob("*.yaml"), *folder.glob("*/*")]
    return _load(folder.resolve(), tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=8)
def _load(folder: Path, changes: tuple[int, ...]) -> Pack:
    return Pack(folder)


@cache
def _installed() -> list[Pack]:
    folders = [file.parent for file in sorted(folder_of("sewir.langs").glob(f"*/{PACK_FILE}"))]
    folders += [folder_of(point.module) for point in entry_points(group=_ENTRY_POINTS)]
    return [Pack(folder) for folder in folders]
