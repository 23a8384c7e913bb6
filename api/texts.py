"""The routes that anonymize, analyze and restore texts."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from sewir import Analysis, Restoration, Result, SewirError, Vault
from sewir.api.authentication import Caller, CallerDep
from sewir.api.errors import PROBLEMS
from sewir.api.schemas import (
    AnalyzeRequest,
    Anonymized,
    AnonymizedTogether,
    AnonymizeRequest,
    LanguageInfo,
    LanguageList,
    RequestOptions,
    RestoreRequest,
    fields_of,
    json_reply,
)
from sewir.api.service import Service, ServiceDep
from sewir.api.store.audit import counts_of, policy_label
from sewir.api.workload import Docs, TextWork
from sewir.keys import required
from sewir.link.given import GivenValues
from sewir.pipeline import checked
from sewir.structure.changes import results_by_segment
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.router import AUTO

router = APIRouter(prefix="/v1", responses=PROBLEMS)


@router.post("/anonymize", response_model=Anonymized | AnonymizedTogether)
async def anonymize(request: AnonymizeRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Hide the personal information in a text."""
    prepare = partial(_prepare_anonymize, request, service, caller)
    return await service.work_on_texts(request, prepare, _batch_group(request, request.style))


@router.post("/restore", response_model=Restoration)
async def restore(request: RestoreRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Put the originals back into an anonymized text, or into an answer to it."""
    return await service.work(_restore, request, service, caller)


@router.post("/analyze", response_model=Analysis)
async def analyze(request: AnalyzeRequest, service: ServiceDep) -> Response:
    """List every finding and sentence, with whether the policy hides it, and why."""
    return await service.work_on_texts(request, partial(_prepare_analyze, request, service), _batch_group(request))


@router.get("/languages")
async def languages(service: ServiceDep) -> LanguageList:
    """List the languages that the server has a pack for."""
    packs = service.registry.packs
    return LanguageList(languages=[LanguageInfo(code=code, name=pack.declaration.name) for code, pack in packs.items()])


def _batch_group(options: RequestOptions, style: str | None = None) -> Hashable:
    """Return what requests must have in common to share a batch. A policy object may be slow, so it runs alone."""
    if isinstance(options.policy, dict):
        return None
    return options.policy or "default", style, options.language or AUTO, options.knowledge, options.k


def _prepare_anonymize(request: AnonymizeRequest, service: Service, caller: Caller) -> TextWork:
    layout = Layout.of([request.text] if request.text is not None else request.texts or [])
    if isinstance(request.vault, str):
        vault: Vault | None = Vault.unseal(request.vault, service.secret)
    else:
        vault = Vault() if request.vault and required(service.secret, "a vault") else None
    pipeline = service.registry.for_request(request, request.style).pipeline
    given = request.given_values(pipeline).watched_for_only()

    def reply(docs: Docs) -> Response:
        results = [pipeline.rewrite_into(vault, _with_names(doc, given)) for doc in docs]
        if len(layout.segments) > 1:
            results = results_by_segment(layout, *results)
        outputs, bodies = [result.text for result in results], list(map(_body, results))
        counts = counts_of(edit.type for result in results for edit in result.edits)
        service.audit_text(caller, "anonymize", "\n".join(outputs), policy=policy_label(request.policy), counts=counts)
        body = bodies[0] if request.texts is None else {"results": bodies, "texts": outputs}
        return json_reply(body | {"vault": vault.seal(service.secret)} if vault else body)

    return TextWork(pipeline, [layout] if layout.segments else [], given, reply)


def _prepare_analyze(request: AnalyzeRequest, service: Service) -> TextWork:
    pipeline = service.registry.for_request(request).pipeline
    given = request.given_values(pipeline).watched_for_only()

    def reply(docs: Docs) -> Response:
        return json_reply(pipeline.analysis_of(_with_names(docs[0], given)))

    return TextWork(pipeline, [Layout.of([request.text])], given, reply)


def _with_names(doc: Doc | SewirError, given: GivenValues) -> Doc:
    """Return a request's document, or raise if it failed or lacks a name of `only`."""
    doc = checked(doc)
    given.require_only("the text")
    return doc


def _restore(request: RestoreRequest, service: Service, caller: Caller) -> Response:
    vault = None if request.vault is None else Vault.unseal(request.vault, service.secret)
    restoration = service.registry.get().restore(request.text, vault)
    service.audit_text(caller, "restore", request.text, is_input=True)
    return json_reply(restoration)


def _body(result: Result) -> dict[str, Any]:
    return {key: value for key, value in fields_of(result).items() if value or key in ("text", "edits")}
