"""The routes for texts."""

from typing import Any

from fastapi import APIRouter, Response

from sewir import Analysis, Restoration, Result, Vault
from sewir.api.authentication import Caller, CallerDep
from sewir.api.errors import PROBLEMS
from sewir.api.schemas import (
    AnalyzeRequest,
    Anonymized,
    AnonymizedTogether,
    AnonymizeRequest,
    LanguageInfo,
    LanguageList,
    RestoreRequest,
    fields_of,
    json_reply,
)
from sewir.api.service import Service, ServiceDep
from sewir.api.store.audit import counts_of, policy_label
from sewir.keys import required

router = APIRouter(prefix="/v1", responses=PROBLEMS)


@router.post("/anonymize", response_model=Anonymized | AnonymizedTogether)
async def anonymize(request: AnonymizeRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Hides the personal information in a text."""
    return await service.work(_anonymize, request, service, caller)


@router.post("/restore", response_model=Restoration)
async def restore(request: RestoreRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Puts the originals back into an output, or into an answer to one."""
    return await service.work(_restore, request, service, caller)


@router.post("/analyze", response_model=Analysis)
async def analyze(request: AnalyzeRequest, service: ServiceDep) -> Response:
    """Gives every entity and sentence, and why the policy hides it or not."""
    return await service.work(_analyze, request, service)


@router.get("/languages")
async def languages(service: ServiceDep) -> LanguageList:
    packs = service.registry.packs
    return LanguageList(languages=[LanguageInfo(code=code, name=pack.declaration.name) for code, pack in packs.items()])


def _anonymize(request: AnonymizeRequest, service: Service, caller: Caller) -> Response:
    texts = [request.text] if request.text is not None else request.texts or []
    if isinstance(request.vault, str):
        vault: Vault | None = Vault.unseal(request.vault, service.secret)
    else:
        vault = Vault() if request.vault and required(service.secret, "a vault") else None
    anonymizer = service.registry.for_request(request, request.style)
    results = anonymizer.anonymize_together(
        texts, request.known or (), request.keep or (), request.subject, vault=vault
    )
    outputs, bodies = [result.text for result in results], list(map(_body, results))
    counts = counts_of(edit.type for result in results for edit in result.edits)
    service.audit_text(caller, "anonymize", "\n".join(outputs), policy=policy_label(request.policy), counts=counts)
    body = bodies[0] if request.texts is None else {"results": bodies, "texts": outputs}
    return json_reply(body | {"vault": vault.seal(service.secret)} if vault else body)


def _restore(request: RestoreRequest, service: Service, caller: Caller) -> Response:
    vault = None if request.vault is None else Vault.unseal(request.vault, service.secret)
    restoration = service.registry.get().restore(request.text, vault)
    service.audit_text(caller, "restore", request.text, is_input=True)
    return json_reply(restoration)


def _analyze(request: AnalyzeRequest, service: Service) -> Response:
    anonymizer = service.registry.for_request(request)
    return json_reply(anonymizer.analyze(request.text, request.known or (), request.keep or (), request.subject))


def _body(result: Result) -> dict[str, Any]:
    return {key: value for key, value in fields_of(result).items() if value or key in ("text", "edits")}
