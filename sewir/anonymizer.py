"""The public way into the pipeline."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO, cast

from sewir.config import place_of
from sewir.decide.policy import Policy
from sewir.errors import ConfigurationError
from sewir.formats.kinds import TEXT
from sewir.formats.layout import Layout
from sewir.formats.source import Column, Segment
from sewir.frames import Series, mapped
from sewir.keys import Key, key_from
from sewir.knowledge.index import Index
from sewir.knowledge.masking import masker_for
from sewir.link.given import Given
from sewir.networks.bases import check_extra
from sewir.networks.manifest import checksum
from sewir.packs.pack import BEST, TIERS
from sewir.packs.registry import load_packs
from sewir.pipeline import Pipeline, checked
from sewir.release.names import Folder
from sewir.release.paths import release_path
from sewir.release.release import Release, Releaser, Target
from sewir.release.report import Report
from sewir.release.restoring import restore_path
from sewir.release.streaming import Streamer, huge_kind
from sewir.route.router import Router
from sewir.values import Analysis, Restoration, Result
from sewir.vault.restore import Restorer
from sewir.vault.vault import Vault, VaultLike, vault_from

_Path = str | os.PathLike[str]


class Anonymizer:
    """Finds personal information and rewrites it. It keeps nothing of a text, and threads may share one.

    `policy` is a built-in name, a YAML file or a `Policy`; `style=None` takes the policy's. `language` is "auto" or
    a pack's code, which also turns off the refusal of other languages. `tier="best"` adds slower taggers to the fast
    one. `key` falls back on SEWIR_KEY; it makes pseudonyms the same in every document, and encrypts vaults.
    `knowledge` is an index that `sewir knowledge build` wrote, and `k` the fewest of its persons that the terms
    left may fit; `k=None` takes the policy's. `packs` are folders with further packs.
    """

    def __init__(
        self,
        policy: _Path | Policy = "default",
        style: str | None = None,
        language: str = "auto",
        tier: str = "fast",
        key: str | bytes | Key | None = None,
        knowledge: _Path | Index | None = None,
        k: int | None = None,
        *,
        packs: Iterable[_Path] = (),
    ) -> None:
        if tier not in TIERS:
            raise ConfigurationError(f"unknown tier; this release has {', '.join(TIERS)}")
        if not isinstance(policy, Policy | str | os.PathLike):
            raise TypeError(f"`policy` takes a name, a path or a Policy, not {type(policy).__name__}")
        source = policy
        self._policy = policy = source if isinstance(source, Policy) else Policy.load(source)
        folders = [Path(folder) for folder in ([packs] if isinstance(packs, str | os.PathLike) else packs)]
        by_code = load_packs(folders)
        if strange := policy.words.keys() - by_code.keys():
            place = "the policy" if isinstance(source, Policy) else place_of(Path(source), ("words", min(strange)))
            raise ConfigurationError(f"{place}: words.{min(strange)}: the languages are {', '.join(by_code)}")
        self._router = router = Router(by_code, language)
        if tier == BEST and any(voter.base for pack in by_code.values() for voter in pack.networks.manifest.voters):
            check_extra()
        self._tier, self._style, self._key = tier, style, key_from(key)
        self._pipeline = Pipeline(policy, style, router, tier, self._key, masker_for(policy, knowledge, k, router))
        self._releaser = Releaser(policy, router)
        self._restorer = Restorer(self._key, router, self._pipeline.placeholder)
        self._index_files = [Path(knowledge).absolute()] if isinstance(knowledge, str | os.PathLike) else []
        index = Path(knowledge).absolute() if isinstance(knowledge, str | os.PathLike) else knowledge
        self._arguments = policy, style, language, tier, self._key, index, k, list(map(Path.absolute, folders))

    def analyze(
        self, text: str, known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None
    ) -> Analysis:
        """Every entity and sentence, whether the policy hides it or not, and why."""
        return self._pipeline.analyze(text, self._pipeline.given(known, keep, subject))

    def analyze_many(self, texts: Iterable[str]) -> Iterator[Analysis]:
        return map(self.analyze, _several(texts))

    def anonymize(
        self,
        text: str,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        vault: VaultLike | None = None,
    ) -> Result:
        """`known` values and the `subject` go and `keep` values stay, under every policy and in all their forms.
        A `vault`, a file's path or a `Vault`, gets what `restore` needs.
        """
        return self.anonymize_together([text], known, keep, subject, vault=vault)[0]

    def anonymize_many(
        self,
        texts: Iterable[str],
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        vault: VaultLike | None = None,
    ) -> Iterator[Result]:
        """Lazily, in order, and each text as a document of its own."""
        options = self._pipeline.given(known, keep, subject), self._vault(vault)
        return (self._pipeline.anonymize([text], *options)[0] for text in _several(texts))

    def anonymize_together(
        self,
        texts: Iterable[str],
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        vault: VaultLike | None = None,
    ) -> list[Result]:
        """As one document, such as a case file or a chat: a result for each text, with entities that they share."""
        options = self._pipeline.given(known, keep, subject), self._vault(vault)
        return self._pipeline.anonymize(texts, *options) if (texts := list(_several(texts))) else []

    def anonymize_file(
        self,
        source: _Path,
        target: _Path,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        to: str | None = None,
        report: _Path | None = None,
        report_values: bool = False,
        vault: VaultLike | None = None,
    ) -> Result:
        """Writes a file anew in its format, or with `to="txt"` as text. `target` appears only once it has been read
        back and checked; in a folder, it gets the source's name, anonymized. `report` names an .html or .json file.
        """
        inputs = [Path(source), *self._index_files]
        opened = self._vault(vault, [*inputs, Path(target), *([Path(report)] if report else [])])
        release = partial(self._release, given=self._pipeline.given(known, keep, subject), vault=opened, to=to)
        options = self._releaser, self._tier, self._style
        record = Report(Path(report), *options, with_values=report_values) if report else None
        return release_path(release, inputs, target, record).result

    def anonymize_column(self, column: Series, known: Iterable[str] = (), keep: Iterable[str] = ()) -> Series:
        """A pandas or Dask series, as text. Each cell is a document of its own, with the series' name as its header."""
        return cast(Series, mapped(column, partial(_anonymize_cell, self, self._pipeline.given(known, keep))))

    def restore(self, text: str, vault: VaultLike | None = None) -> Restoration:
        """Puts the originals back: into an untouched output exactly, and into any other text wherever a replacement
        stands. `vault` may also be what `Vault.seal` gave. The style `encrypt` needs none.
        """
        opened = None if vault is None else vault_from(vault, self._key, to_read=True)
        return self._restorer.restore(Layout.of([checked(text)]), opened).restoration

    def restore_file(self, source: _Path, target: _Path, vault: VaultLike | None = None) -> Restoration:
        """The same for a file of any format but PDF and pictures."""
        opened = None if vault is None else vault_from(vault, self._key, to_read=True)
        return restore_path(self._restorer, self._releaser, Path(source), Path(target), opened)

    def __reduce__(self) -> tuple[Callable[[bytes], "Anonymizer"], tuple[bytes]]:
        """For another process, which loads the models itself, once. The key goes along."""
        return _rebuilt, (pickle.dumps(self._arguments),)

    def _settings(self) -> list[object]:
        """What a result depends on, as JSON, less the packs."""
        policy, style, language, tier, key, knowledge, k, _ = self._arguments
        index = knowledge.about.digest if isinstance(knowledge, Index) else knowledge and checksum(knowledge)
        return [policy.model_dump(mode="json"), style, language, tier, key and key.secret("settings").hex(), index, k]

    def _release(
        self,
        stream: BinaryIO,
        file_name: str,
        name: str,
        target: Target,
        given: list[Given],
        vault: Vault | None,
        to: str | None,
    ) -> Release:
        """A vault needs the file whole."""
        if isinstance(target, Path | Folder) and not vault and (kind := huge_kind(stream, file_name, name)):
            anonymize = self._pipeline.in_parts(given, is_prose=kind is TEXT)
            return Streamer(self._releaser, stream, kind, name, anonymize).release(file_name, target, to)
        file = self._releaser.open(stream, file_name, name, target, to)
        return self._releaser.release(file, target, partial(self._pipeline.outcome, given, vault), to)

    def _vault(self, vault: VaultLike | None, other_files: Iterable[Path] = ()) -> Vault | None:
        """One that can be written to: a wrong key is told before any work is done."""
        return None if vault is None else vault_from(vault, self._key)._ready(self._key, other_files)


@lru_cache(maxsize=4)
def _rebuilt(arguments: bytes) -> Anonymizer:
    *options, packs = pickle.loads(arguments)
    return Anonymizer(*options, packs=packs)


def _anonymize_cell(anonymizer: Anonymizer, given: list[Given], cell: str, header: str) -> str:
    return anonymizer._pipeline.outcome(given, None, Layout([Segment(cell, column=Column(header))])).result.text


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected several texts, not one str")
    return texts
