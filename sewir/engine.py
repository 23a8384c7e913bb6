"""The stages, put together for one set of options. The commands and the service build on this, users on Anonymizer."""

import hashlib
import json
import os
import pickle
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from sewir.config import place_of
from sewir.decide.policy import Policy
from sewir.errors import ConfigurationError, InputError
from sewir.failures import is_out_of_memory
from sewir.formats.layout import Layout
from sewir.formats.source import Column, Segment
from sewir.keys import Key
from sewir.knowledge.index import Index
from sewir.knowledge.masking import masker_for
from sewir.link.given import Given
from sewir.networks.bases import check_extra
from sewir.networks.manifest import checksum
from sewir.packs.pack import BEST, TIERS
from sewir.packs.registry import load_packs
from sewir.pipeline import Pipeline
from sewir.release.names import Folder
from sewir.release.release import Release, Releaser, Target
from sewir.release.report import Report
from sewir.release.streaming import Streamer, huge_kind
from sewir.route.router import Router
from sewir.vault.restore import Restorer
from sewir.vault.vault import Vault, VaultLike, vault_from

_PACK_FILES = ("*.yaml", "lists/*", "models/manifest.json")  # the manifest has the models' checksums


class Engine:
    def __init__(
        self,
        policy: str | os.PathLike[str] | Policy,
        style: str | None,
        language: str,
        tier: str,
        key: Key | None,
        knowledge: Path | Index | None,
        k: int | None,
        packs: list[Path],
    ) -> None:
        if tier not in TIERS:
            raise ConfigurationError(f"unknown tier; this release has {', '.join(TIERS)}")
        source = policy
        self.policy = policy = source if isinstance(source, Policy) else Policy.load(source)
        by_code = load_packs(packs)
        if strange := policy.words.keys() - by_code.keys():
            place = "the policy" if isinstance(source, Policy) else place_of(Path(source), ("words", min(strange)))
            raise ConfigurationError(f"{place}: words.{min(strange)}: the languages are {', '.join(by_code)}")
        self.router = router = Router(by_code, language)
        if tier == BEST and any(voter.base for pack in by_code.values() for voter in pack.networks.manifest.voters):
            check_extra()
        self.tier, self.style, self.key = tier, style, key
        self.pipeline = Pipeline(policy, style, router, tier, key, masker_for(policy, knowledge, k, router))
        self.releaser = Releaser(policy, router)
        self.restorer = Restorer(key, router, self.pipeline.placeholder)
        self.knowledge = knowledge.absolute() if isinstance(knowledge, Path) else knowledge
        self._arguments = policy, style, language, tier, key, self.knowledge, k, list(map(Path.absolute, packs))

    def release(
        self,
        stream: BinaryIO,
        file_name: str,
        name: str,
        target: Target,
        given: list[Given],
        vault: Vault | None,
        to: str | None,
    ) -> Release:
        """A huge file goes in parts, unless a vault needs it whole."""
        try:
            if isinstance(target, Path | Folder) and not vault and (kind := huge_kind(stream, file_name, name)):
                outcome_of_part = partial(self.pipeline.outcome_of_part, given)
                return Streamer(self.releaser, stream, kind, name, outcome_of_part).release(file_name, target, to)
            file = self.releaser.open(stream, file_name, name, target, to)
            return self.releaser.release(file, target, partial(self.pipeline.outcome, given, vault), to)
        except Exception as error:
            if not is_out_of_memory(error):
                raise
        # Raised out here, since the first error's traceback holds all that took the memory.
        raise InputError(f"there is not enough memory for {name}: split it, or run fewer jobs at once")

    def anonymize_cell(self, given: list[Given], cell: str, header: str) -> str:
        return self.pipeline.outcome(given, None, Layout([Segment(cell, column=Column(header))])).result.text

    def vault(self, vault: VaultLike | None, other_files: Iterable[Path] = ()) -> Vault | None:
        """One that can be written to: a wrong key is told before any work is done."""
        return None if vault is None else vault_from(vault, self.key)._ready(self.key, other_files)

    def report(self, path: Path, *, with_values: bool) -> Report:
        return Report(path, self.releaser, self.tier, self.style, with_values=with_values)

    def fingerprint(self) -> str:
        """Of all that a result depends on. It is the same on every machine."""
        policy, style, language, tier, key, knowledge, k, _ = self._arguments
        index = knowledge.about.digest if isinstance(knowledge, Index) else knowledge and checksum(knowledge)
        files = [file for pack in self.router.packs for some in _PACK_FILES for file in sorted(pack.folder.glob(some))]
        settings = [
            *(version("sewir"), policy.model_dump(mode="json"), style, language, tier, index, k),
            *(key and key.secret("settings").hex(), [checksum(file) for file in files if file.is_file()]),
        ]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def __reduce__(self) -> tuple[Callable[[bytes], "Engine"], tuple[bytes]]:
        """For another process, which loads the models itself, once. The key goes along."""
        return _rebuilt, (pickle.dumps(self._arguments),)


@lru_cache(maxsize=4)
def _rebuilt(arguments: bytes) -> Engine:
    return Engine(*pickle.loads(arguments))
