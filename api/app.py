"""The routes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Response
from fastapi.security import HTTPBearer
from pydantic import ValidationError

from sewir import Analysis, Anonymizer, ConfigurationError, Policy, Restoration, Result, Vault
from sewir.decide.policy import built_in_policies
from sewir.keys import key_from, required
from sewir.knowledge.index import Index
from sewir.packs.registry import load_packs

from .bodies import (
    AnalyzeRequest,
    Anonymized,
    AnonymizedTogether,
    AnonymizeRequest,
    Health,
    Language,
    Languages,
    Options,
    Problem,
    RestoreRequest,
)
from .guard import MOST_BYTES, Guard
from .problems import MEDIA_TYPE, answer_with_problems, describe_faults

_MOST_KEPT = 128  # anonymizers; a request may ask for any k
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status, description in (
        (401, "The server has a key, and the request does not."),
        (413, f"The body is larger than {MOST_BYTES:,} bytes."),
        (422, "The body or its policy is wrong, or no pack covers the text's language."),
    )
}


def create_app(
    key: str | None,
    own_policies: Mapping[str, Policy],
    pack_folders: Sequence[Path],
    tier: str = "fast",
    index_files: Sequence[Path] = (),
) -> FastAPI:
    policies = {name: Policy.load(name) for name in built_in_policies()} | dict(own_policies)
    packs = load_packs(pack_folders)
    for pack in packs.values():
        pack.networks_for(tier)  # a damaged pack or a missing encoder should stop the start, not a request

    secret = key_from(None)
    indexes = {path.stem: Index.read(path) for path in index_files}
    if len(indexes) < len(index_files):
        raise ConfigurationError("two indexes have the same name: rename one")

    def make(policy: Policy, style: str | None, language: str, index: str | None, k: int | None) -> Anonymizer:
        if index is not None and index not in indexes:
            raise HTTPException(422, f"knowledge: the server has {', '.join(indexes) or 'no index'}")
        knowledge = None if index is None else indexes[index]
        return Anonymizer(policy, style, language, tier, secret, knowledge, k, packs=pack_folders)

    @lru_cache(maxsize=_MOST_KEPT)
    def named(policy: str, style: str | None, language: str, index: str | None, k: int | None) -> Anonymizer:
        return make(policies[policy], style, language, index, k)

    def anonymizer(request: Options, style: str | None = None) -> Anonymizer:
        policy = "default" if request.policy is None else request.policy
        options = style, request.language or "auto", request.knowledge, request.k
        if isinstance(policy, dict):
            try:
                return make(Policy.model_validate(policy), *options)
            except ValidationError as error:
                faults = ({**fault, "loc": ("policy", *fault["loc"])} for fault in error.errors())
                raise HTTPException(422, describe_faults(faults)) from None
        if policy not in policies:
            raise HTTPException(422, f"policy: choose one of {', '.join(policies)}, or send the policy as an object")
        return named(policy, *options)

    for policy in policies.values():
        make(policy.model_copy(update={"k": None}), None, "auto", None, None)  # a wrong one should stop the start

    # The interactive pages are off because they load their scripts from the internet.
    app = FastAPI(
        title="Sewir",
        summary=f"Offline anonymization of Amharic and English text. A body may have {MOST_BYTES:,} bytes.",
        version=version("sewir"),
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(Guard, key=key)
    answer_with_problems(app)
    bearer = [Depends(HTTPBearer(auto_error=False))] if key else []

    @app.post("/v1/anonymize", response_model=Anonymized | AnonymizedTogether, responses=_PROBLEMS, dependencies=bearer)
    def anonymize(request: AnonymizeRequest) -> Response:
        """Hides the personal information in a text."""
        given = request.known or (), request.keep or (), request.subject
        texts = [request.text] if request.text is not None else request.texts or []
        if isinstance(request.vault, str):
            vault: Vault | None = Vault.unseal(request.vault, secret)
        else:
            vault = Vault() if request.vault and required(secret, "a vault") else None
        results = anonymizer(request, request.style).anonymize_together(texts, *given, vault=vault)
        bodies = list(map(_body, results))
        body = bodies[0] if request.texts is None else {"results": bodies, "texts": [one.text for one in results]}
        return _json(body | {"vault": vault.seal(secret)} if vault else body)

    @app.post("/v1/restore", response_model=Restoration, responses=_PROBLEMS, dependencies=bearer)
    def restore(request: RestoreRequest) -> Response:
        """Puts the originals back into an output, or into an answer to one."""
        vault = None if request.vault is None else Vault.unseal(request.vault, secret)
        return _json(asdict(named("default", None, "auto", None, None).restore(request.text, vault)))

    @app.post("/v1/analyze", responses=_PROBLEMS, dependencies=bearer)
    def analyze(request: AnalyzeRequest) -> Analysis:
        """Gives every entity and sentence, and why the policy hides it or not."""
        return anonymizer(request).analyze(request.text, request.known or (), request.keep or (), request.subject)

    @app.get("/v1/languages", dependencies=bearer)
    async def languages() -> Languages:
        return Languages(languages=[Language(code=code, name=pack.declaration.name) for code, pack in packs.items()])

    @app.get("/health")
    async def health() -> Health:
        return Health(status="ok")

    return app


def _body(result: Result) -> dict[str, Any]:
    return {key: value for key, value in asdict(result).items() if value or key in ("text", "edits")}


def _json(body: dict[str, Any]) -> Response:
    # A client that cut a text in the middle of an emoji sends half a surrogate pair, and gets it back as an escape.
    data = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
    return Response(data, media_type="application/json")
