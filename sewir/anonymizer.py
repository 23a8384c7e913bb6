"""The public way into the pipeline."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

from sewir.decide.policy import Policy
from sewir.engine import Engine
from sewir.formats.layout import Layout
from sewir.frames import Series, mapped
from sewir.keys import Key, key_from
from sewir.knowledge.index import Index
from sewir.pipeline import checked
from sewir.release.paths import release_path
from sewir.release.restoring import restore_path
from sewir.values import Analysis, Restoration, Result
from sewir.vault.vault import VaultLike, vault_from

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
        if not isinstance(policy, Policy | str | os.PathLike):
            raise TypeError(f"`policy` takes a name, a path or a Policy, not {type(policy).__name__}")
        folders = [Path(folder) for folder in ([packs] if isinstance(packs, str | os.PathLike) else packs)]
        index = Path(knowledge) if isinstance(knowledge, str | os.PathLike) else knowledge
        self.__setstate__(Engine(policy, style, language, tier, key_from(key), index, k, folders))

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
        options = self._pipeline.given(known, keep, subject), self.engine.vault(vault)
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
        options = self._pipeline.given(known, keep, subject), self.engine.vault(vault)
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
        inputs = [Path(source), *([index] if isinstance(index := self.engine.knowledge, Path) else [])]
        opened = self.engine.vault(vault, [*inputs, Path(target), *([Path(report)] if report else [])])
        release = partial(self.engine.release, given=self._pipeline.given(known, keep, subject), vault=opened, to=to)
        record = self.engine.report(Path(report), with_values=report_values) if report else None
        return release_path(release, inputs, target, record).result

    def anonymize_column(self, column: Series, known: Iterable[str] = (), keep: Iterable[str] = ()) -> Series:
        """A pandas or Dask series, as text. Each cell is a document of its own, with the series' name as its header."""
        return cast(Series, mapped(column, partial(self.engine.anonymize_cell, self._pipeline.given(known, keep))))

    def restore(self, text: str, vault: VaultLike | None = None) -> Restoration:
        """Puts the originals back: into an untouched output exactly, and into any other text wherever a replacement
        stands. `vault` may also be what `Vault.seal` gave. The style `encrypt` needs none.
        """
        opened = None if vault is None else vault_from(vault, self.engine.key, to_read=True)
        return self.engine.restorer.restore(Layout.of([checked(text)]), opened).restoration

    def restore_file(self, source: _Path, target: _Path, vault: VaultLike | None = None) -> Restoration:
        """The same for a file of any format but PDF and pictures."""
        opened = None if vault is None else vault_from(vault, self.engine.key, to_read=True)
        return restore_path(self.engine.restorer, self._releaser, Path(source), Path(target), opened)

    def __getstate__(self) -> Engine:
        return self.engine

    def __setstate__(self, engine: Engine) -> None:
        self.engine = engine
        """For Sewir's own commands and service: no part of the stable interface."""
        self._pipeline, self._releaser = engine.pipeline, engine.releaser
        self._router, self._tier = engine.router, engine.tier


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected several texts, not one str")
    return texts
