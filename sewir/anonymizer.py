"""The one public entry to Sewir: anonymizes texts, files and columns, and restores them."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

from sewir.documents.release.release import release_path
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.report import Report
from sewir.documents.release.restore import restore_path
from sewir.frames import Series, mapped, parts_of
from sewir.keys import Key, key_from
from sewir.knowledge.index import Index
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline, as_list
from sewir.policy.policy import Policy
from sewir.structure.changes import results_by_segment
from sewir.structure.layout import Column, Layout, Segment
from sewir.values import Analysis, Restoration, Result
from sewir.vault.restore import Restorer
from sewir.vault.vault import VaultLike, vault_from, writable_vault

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
        self.pipeline = Pipeline(policy, style, language, tier, key_from(key), index, k, folders)
        """For Sewir's own commands and service. It is no part of the stable interface."""

    def analyze(
        self,
        text: str,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        only: Iterable[str] = (),
    ) -> Analysis:
        """Return every finding and sentence of a text, with whether the policy hides it, and why."""
        given = self.pipeline.given(known, keep, subject, only)
        return self.pipeline.analysis_of(self.pipeline.run_whole(_layout([text]), given))

    def analyze_many(self, texts: Iterable[str]) -> Iterator[Analysis]:
        """Analyze texts lazily and in order, each as a document of its own."""
        return map(self.pipeline.analysis_of, self.pipeline.run_many(_layouts(texts), self.pipeline.given()))

    def anonymize(
        self,
        text: str,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        only: Iterable[str] = (),
        vault: VaultLike | None = None,
    ) -> Result:
        """Return `text` with its personal information replaced.

        `known` values and the `subject` are always hidden, and `keep` values never are, under every policy and in all
        their forms. With `only`, those people and what belongs to them are hidden, and everyone else stays; a name
        that the text lacks is an error. A `vault`, which is a file's path or a `Vault`, stores what `restore` needs.
        """
        return self.anonymize_together([text], known, keep, subject, only=only, vault=vault)[0]

    def anonymize_many(
        self,
        texts: Iterable[str],
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        only: Iterable[str] = (),
        vault: VaultLike | None = None,
    ) -> Iterator[Result]:
        """Anonymize texts lazily and in order, each as a document of its own.

        This is faster than a loop, since it reads ahead by up to 512 texts and runs them together. With `only`,
        no result comes before each name has been in some text, and a name that is in none is an error.
        """
        given = self.pipeline.given(known, keep, subject, only).watched_for_only()
        rewrite = partial(self.pipeline.rewrite_into, writable_vault(vault, self.pipeline.key))
        results = map(rewrite, self.pipeline.run_many(_layouts(texts), given))
        return _once_names_are_found(results, given) if given.only else results

    def anonymize_together(
        self,
        texts: Iterable[str],
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        only: Iterable[str] = (),
        vault: VaultLike | None = None,
    ) -> list[Result]:
        """Anonymize texts as one document, such as a case file or a chat. Their results share their entities."""
        given, opened = self.pipeline.given(known, keep, subject, only), writable_vault(vault, self.pipeline.key)
        if not (layout := _layout(_several(texts))).segments:
            return []
        result = self.pipeline.rewrite_into(opened, self.pipeline.run_whole(layout, given))
        return [result] if layout.is_plain else results_by_segment(layout, result)

    def anonymize_file(
        self,
        source: _Path,
        target: _Path,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        only: Iterable[str] = (),
        to: str | None = None,
        report: _Path | None = None,
        report_values: bool = False,
        vault: VaultLike | None = None,
    ) -> Result:
        """Write an anonymized copy of a file, in its own format or, with `to="txt"`, as text.

        `target` appears only once it has been read back and checked. If it is a folder, the copy gets the source's
        name, anonymized. `report` names an .html or .json file, which lists the hidden values with `report_values`.
        """
        pipeline = self.pipeline
        other_files = [*pipeline.files, *map(Path, (source, target, *filter(None, [report])))]
        opened = writable_vault(vault, pipeline.key, other_files)
        releaser = Releaser(pipeline, pipeline.given(known, keep, subject, only), vault=opened, to=to)
        record = Report(Path(report), pipeline, with_values=report_values) if report else None
        return release_path(releaser, Path(source), target, report=record).result

    def anonymize_column(
        self, column: Series, known: Iterable[str] = (), keep: Iterable[str] = (), *, only: Iterable[str] = ()
    ) -> Series:
        """Anonymize a pandas or Dask series as text. Each cell is a document, with the series' name as its header.

        With `only`, the cells are first read until each name has been in one, which computes some of a Dask series.
        """
        lists = as_list(known), as_list(keep), as_list(only)
        if (given := self.pipeline.given(*lists[:2], only=lists[2]).watched_for_only()).only:
            docs = (doc for part in parts_of(column) for doc in self.pipeline.run_many(_cells(*part), given))
            for _ in docs:
                if not given.lacks_only():
                    break
            given.require_only("the column")
        return cast(Series, mapped(column, partial(_anonymize_cells, self.pipeline, *lists)))

    def restore(self, text: str, vault: VaultLike | None = None) -> Restoration:
        """Put the originals back: into an untouched output exactly, and into other text wherever a replacement stands.

        `vault` may also be what `Vault.seal` returned. The style `encrypt` needs none.
        """
        opened = None if vault is None else vault_from(vault, self.pipeline.key, to_read=True)
        restorer = Restorer(self.pipeline.key, self.pipeline.router, self.pipeline.placeholder)
        return restorer.restore(_layout([text]), opened).restoration

    def restore_file(self, source: _Path, target: _Path, vault: VaultLike | None = None) -> Restoration:
        """Write a copy of a released file with its originals put back. PDF and pictures can't be restored."""
        opened = None if vault is None else vault_from(vault, self.pipeline.key, to_read=True)
        return restore_path(self.pipeline, Path(source), Path(target), opened)


def _once_names_are_found(results: Iterator[Result], given: GivenValues) -> Iterator[Result]:
    held = []
    while given.lacks_only() and (result := next(results, None)):
        held.append(result)
    if held:
        given.require_only("the texts")
    yield from chain(held, results)


def _anonymize_cells(
    pipeline: Pipeline, known: list[str], keep: list[str], only: list[str], cells: list[str], header: str
) -> list[str]:
    docs = pipeline.run_many(_cells(cells, header), pipeline.given(known, keep, only=only))
    return [pipeline.rewrite(doc).text for doc in docs]


def _cells(cells: list[str], header: str) -> Iterator[Layout]:
    return (Layout([Segment(cell, column=Column(header))]) for cell in cells)


def _layouts(texts: Iterable[str]) -> Iterator[Layout]:
    return (_layout([text]) for text in _several(texts))


def _layout(texts: Iterable[str]) -> Layout:
    for text in (texts := list(texts)):
        if not isinstance(text, str):
            raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return Layout.of(texts)


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected several texts, not one str")
    return texts
