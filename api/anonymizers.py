"""Turns a request's options into an `Anonymizer`, from the policies, packs and indexes that the server has."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sewir import Anonymizer, ConfigurationError, Policy
from sewir.api.errors import POLICY_KEYS, describe_faults
from sewir.api.patterns import check_patterns
from sewir.api.schemas import RequestOptions
from sewir.keys import key_from
from sewir.knowledge.index import Index
from sewir.packs.pack import load_packs
from sewir.policy.policy import built_in_policies

PolicyChoice = str | Mapping[str, Any] | None
"""A name that the server knows, a policy's keys, or None for the default."""

_MOST_CACHED = 128  # anonymizers; a request may ask for any k
_MOST_CACHED_INLINE = 16
_LARGEST_CACHED_INLINE = 100_000  # characters


class AnonymizerRegistry:
    """The server's policies, packs and indexes, and a cache of the anonymizers built from them."""

    def __init__(
        self, own_policies: Mapping[str, Policy], pack_folders: Sequence[Path], tier: str, index_files: Sequence[Path]
    ) -> None:
        self.arguments = dict(own_policies), tuple(pack_folders), tier, tuple(index_files)
        """What a child process needs to build the same registry."""
        self.policies = {name: Policy.load(name) for name in built_in_policies()} | dict(own_policies)
        self.packs = load_packs(pack_folders)
        self.indexes = {path.stem: Index.read(path) for path in index_files}
        if len(self.indexes) < len(index_files):
            raise ConfigurationError("two indexes have the same name: rename one")
        self.secret = key_from(None)
        self._pack_folders, self.tier = pack_folders, tier
        self._named = lru_cache(maxsize=_MOST_CACHED)(self._make_named)
        self._inline = lru_cache(maxsize=_MOST_CACHED_INLINE)(self._make_inline)

    def check(self) -> None:
        """Load every model and policy, so that a damaged pack or a wrong policy stops the start and not a request."""
        for pack in self.packs.values():
            pack.networks_for(self.tier)
        for policy in self.policies.values():
            self._make(policy.model_copy(update={"k": None}), None, "auto", None, None)

    def _policy(self, choice: PolicyChoice) -> Policy:
        """Return the policy that a request names, or check and build the one that it holds."""
        if not isinstance(choice, Mapping):
            if (name := "default" if choice is None else choice) not in self.policies:
                names = ", ".join(self.policies)
                raise ConfigurationError(f"policy: choose one of {names}, or send the policy as an object")
            return self.policies[name]
        check_patterns(choice)
        try:
            return Policy.model_validate(dict(choice))
        except ValidationError as error:
            faults = ({**fault, "loc": ("policy", *fault["loc"])} for fault in error.errors())
            raise ConfigurationError(describe_faults(faults, POLICY_KEYS)) from None

    def get(
        self,
        policy: PolicyChoice = None,
        style: str | None = None,
        language: str | None = None,
        knowledge: str | None = None,
        k: int | None = None,
    ) -> Anonymizer:
        """Return the anonymizer for these options, or raise `ConfigurationError` if one is wrong."""
        options = style, language or "auto", knowledge, k
        if not isinstance(policy, Mapping):
            return self._named("default" if policy is None else policy, *options)
        written = json.dumps(policy)
        return (self._inline if len(written) <= _LARGEST_CACHED_INLINE else self._make_inline)(written, *options)

    def for_request(self, options: RequestOptions, style: str | None = None) -> Anonymizer:
        """Return the anonymizer for a request's options."""
        return self.get(options.policy, style, options.language, options.knowledge, options.k)

    def _make_named(self, name: str, *options: Any) -> Anonymizer:
        return self._make(self._policy(name), *options)

    def _make_inline(self, written: str, *options: Any) -> Anonymizer:
        return self._make(self._policy(json.loads(written)), *options)

    def _make(self, policy: Policy, style: str | None, language: str, index: str | None, k: int | None) -> Anonymizer:
        if index is not None and index not in self.indexes:
            raise ConfigurationError(f"knowledge: the server has {', '.join(self.indexes) or 'no index'}")
        knowledge = None if index is None else self.indexes[index]
        return Anonymizer(policy, style, language, self.tier, self.secret, knowledge, k, packs=self._pack_folders)
