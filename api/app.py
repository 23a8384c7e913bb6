"""The routes."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Response
from fastapi.security import HTTPBearer
from pydantic import ValidationError

from sewir import Analysis, Anonymizer, Policy
from sewir.decide.policy import built_in_policies
from sewir.packs.registry import load_packs

from .bodies import AnalyzeRequest, Anonymized, AnonymizeRequest, Health, Language, Languages, Problem
from .guard import MOST_BYTES, Guard
from .problems import MEDIA_TYPE, answer_with_problems, describe_faults

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status, description in (
        (401, "The server has a key, and the request does not."),
        (413, f"The body is larger than {MOST_BYTES:,} bytes."),
        (422, "The body or its policy is wrong, or no pack covers the text's language."),
    )
}


def create_app(
    key: str | None, own_policies: Mapping[str, Policy], pack_folders: Sequence[Path], tier: str = "fast"
) -> FastAPI:
    policies = {name: Policy.load(name) for name in built_in_policies()} | dict(own_policies)
    packs = load_packs(pack_folders)
    for pack in packs.values():
        pack.networks_for(tier)  # a damaged pack or a missing encoder should stop the start, not a request

    @cache
    def named(policy: str, style: str | None, language: str) -> Anonymizer:
        return Anonymizer(policies[policy], style, language, tier, packs=pack_folders)

    def anonymizer(request: AnalyzeRequest, style: str | None = None) -> Anonymizer:
        policy, language = "default" if request.policy is None else request.policy, request.language or "auto"
        if isinstance(policy, dict):
            try:
                return Anonymizer(Policy.model_validate(policy), style, language, tier, packs=pack_folders)
            except ValidationError as error:
                faults = ({**fault, "loc": ("policy", *fault["loc"])} for fault in error.errors())
                raise HTTPException(422, describe_faults(faults)) from None
        if policy not in policies:
            raise HTTPException(422, f"policy: choose one of {', '.join(policies)}, or send the policy as an object")
        return named(policy, style, language)

    for name in policies:
        named(name, None, "auto")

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

    @app.post("/v1/anonymize", response_model=Anonymized, responses=_PROBLEMS, dependencies=bearer)
    def anonymize(request: AnonymizeRequest) -> Response:
        """Hides the personal information in a text."""
        given = request.known or (), request.keep or (), request.subject
        result = anonymizer(request, request.style).anonymize(request.text, *given)
        return _json(Anonymized.model_construct(text=result.text, language=result.language, edits=result.edits))

    @app.post("/v1/analyze", responses=_PROBLEMS, dependencies=bearer)
    def analyze(request: AnalyzeRequest) -> Analysis:
        """Gives every entity and sentence, whether a policy would hide it or not."""
        return anonymizer(request).analyze(request.text)

    @app.get("/v1/languages", dependencies=bearer)
    async def languages() -> Languages:
        return Languages(languages=[Language(code=code, name=pack.declaration.name) for code, pack in packs.items()])

    @app.get("/health")
    async def health() -> Health:
        return Health(status="ok")

    return app


def _json(body: Anonymized) -> Response:
    # A client that cut a text in the middle of an emoji sends half a surrogate pair, and gets it back as an escape.
    data = json.dumps(body.model_dump(), ensure_ascii=False).encode(errors="backslashreplace")
    return Response(data, media_type="application/json")
