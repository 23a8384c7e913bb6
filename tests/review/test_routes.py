import json
import re

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from sewir.api.app import create_app
from sewir.api.review import routes
from sewir.api.settings import ServiceSettings
from sewir.api.store.audit import entries
from sewir.api.store.tables import audit

LINES = ["Mrs Zewditu Markername met Mr Tom Ashby.", "The parrot left."]


@pytest.fixture
def start(tmp_path):
    app = lambda: create_app(None, {}, [], settings=ServiceSettings(data=tmp_path, job_processes=1))  # noqa: E731
    return lambda: TestClient(app(), base_url="http://127.0.0.1:8000")


def _added(client, data, name, **options):
    reply = client.post("/v1/reviews", files={"file": (name, data)}, data=options)
    assert reply.status_code == 202, reply.text
    path = f"/v1/reviews/{reply.json()['id']}"
    while client.get(path, params={"wait": 25}).json()["state"] in ("queued", "running"):
        pass
    return path


def _patiently(send):
    while (reply := send()).status_code == 503:
        pass
    return reply


def test_a_review_from_upload_over_a_restart_to_its_release(start, reviewer, tmp_path):
    with start() as client:
        keys = client.app.state.service.keys
        own, other = ({"Authorization": f"Bearer {keys.create(name)}"} for name in ("clerk", "guest"))
        client.headers.update(own)
        path = _added(client, reviewer.pdf(LINES), "Zewditu_Markername.pdf", style="pseudonym")
        first = client.get(f"{path}/preview").json()
        at = first["preview"]["text"].index("parrot")
        hide = {"revision": first["revision"], "correction": {"action": "hide", "start": at, "end": at + 6}}
        shown = client.post(f"{path}/corrections", json=hide).json()
        assert client.post(f"{path}/corrections", json=hide).status_code == 409

    with start() as client:
        client.headers.update(own)
        assert client.get(f"{path}/preview").json() == shown
        assert client.get(f"{path}/result").status_code == 409
        seen = {"revision": shown["revision"], "digest": shown["preview"]["digest"]}
        stale = seen | {"digest": first["preview"]["digest"]}
        assert _patiently(lambda: client.post(f"{path}/release", json=stale)).status_code == 409
        summary = _patiently(lambda: client.post(f"{path}/release", json=seen)).json()
        text = reviewer.pdf_text(client.get(f"{path}/result").content)
        assert text == "Mrs {} met Mr {}. The {} left.".format(*(edit["text"] for edit in shown["preview"]["edits"]))
        assert summary["name"] == shown["preview"]["output_stem"] + ".pdf" and "Markername" not in summary["name"]
        assert client.get(f"{path}/report").json()["files"][0]["by_reason"]["reviewer"] == 1
        assert client.get(f"{path}/exports/known.txt").text == "parrot\n"
        assert json.loads(client.get(f"{path}/exports/training.jsonl").text.splitlines()[1])["spans"]
        for query in ({}, {"digest": shown["preview"]["pages"][0]["digest"]}):
            assert (
                _patiently(lambda query=query: client.get(f"{path}/pages/1", params=query)).content[:2] == b"\xff\xd8"
            )
        assert _patiently(lambda: client.get(f"{path}/pages/2")).status_code == 422

        assert client.post(f"{path}/undo", json={"revision": shown["revision"]}).json()["preview"] == first["preview"]
        assert client.get(f"{path}/result").status_code == 409
        with client.app.state.service.database.reading() as connection:
            released = connection.execute(select(audit).where(audit.c.action == "review.released")).one()
        assert (released.key_name, released.output_sha256) == ("clerk", summary["sha256"])
        assert not any(b"Markername" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

        assert client.get("/v1/reviews", headers=other).json() == {"reviews": []}
        for template, methods in client.app.openapi()["paths"].items():
            for method in methods if "{review_id}" in template else ():
                address = template.format(review_id=path.rpartition("/")[2], page=1, name="known.txt")
                assert client.request(method, address, headers=other).status_code == 404
        assert client.delete(path).status_code == 204 and client.get(path).status_code == 404

        pasted = _added(client, LINES[0].encode(), " ")
        shown = client.get(f"{pasted}/preview").json()
        seen = {"revision": shown["revision"], "digest": shown["preview"]["digest"]}
        checksum = _patiently(lambda: client.post(f"{pasted}/release", json=seen)).json()["sha256"]
        with client.app.state.service.database.reading() as connection:
            assert released.input_sha256 and next(entries(connection, sha256=checksum))["input_sha256"] is None

        damaged = _added(client, b"%PDF-1.7 and no more", "damaged.pdf")
        assert "cut short" in client.get(damaged).json()["cause"]
        assert client.get(f"{damaged}/preview").status_code == 409


def test_the_page_has_every_word_in_every_language_and_nothing_from_outside(root):
    folder = root / "api" / "review" / "page"
    english, translations = json.loads((folder / "en.json").read_bytes()), list(folder.glob("*.json"))

    def shape(words):
        return {k: shape(v) if isinstance(v, dict) else re.findall(r"\{\w+\}", v) for k, v in words.items()}

    code = "".join(path.read_text(encoding="utf-8") for path in folder.iterdir() if path.suffix != ".svg")
    assert len(translations) > 1
    assert all(shape(json.loads(path.read_bytes())) == shape(english) for path in translations)
    assert set(re.findall(r'(?:\bt\(|data-i18n=|data-label=)"(\w+)"', code)) <= english.keys()
    assert not re.search(r"https?:|innerHTML|outerHTML|insertAdjacentHTML", code)


def test_a_further_translation_file_adds_its_language(start, monkeypatch, tmp_path):
    (path := tmp_path / "sid.json").write_text('{"languageName": "Sidaamu Afoo"}', encoding="utf-8")
    monkeypatch.setitem(routes._FILES, path.name, path)
    assert start().get("/review/languages.json").json() == {"am": "አማርኛ", "en": "English", "sid": "Sidaamu Afoo"}


def test_only_in_texts_jobs_and_reviews(start):
    text, released, only = LINES[0], "Mrs Zewditu Markername met Mr [person].", {"only": ["Tom Ashby"]}
    with start() as client:
        assert client.post("/v1/anonymize", json={"text": text} | only).json()["text"] == released
        assert client.post("/v1/anonymize", json={"texts": [LINES[1], text]} | only).json()["texts"][1] == released
        findings = client.post("/v1/analyze", json={"text": text} | only).json()["findings"]
        assert [finding["reason"] for finding in findings] == ["not protected", "only"]
        for route in "anonymize", "analyze":
            for wrong in {"only": ["Ruth Lockyer"]}, {"only": [""]}, only | {"keep": ["Tom Ashby"]}:
                reply = client.post(f"/v1/{route}", json={"text": text} | wrong)
                assert (reply.status_code, "`only`" in reply.text, "Lockyer" in reply.text) == (422, True, False)

        preview = client.get(f"{_added(client, text, 'a.txt', **only)}/preview").json()["preview"]
        assert [entity["hidden"] for entity in preview["entities"]] == [False, True]
        assert "nowhere" in client.get(_added(client, text, "a.txt", only="Ruth Lockyer")).json()["cause"]

        def job(**options):
            reply = client.post("/v1/jobs", files={"file": ("a.txt", text)}, data=options)
            while not (state := client.get(f"/v1/jobs/{reply.json()['id']}", params={"wait": 25}).json())["finished"]:
                pass
            return state

        assert client.get(f"/v1/jobs/{job(**only)['id']}/result").text == released
        assert "nowhere" in job(only="Ruth Lockyer")["cause"]
        both = only | {"keep": "Tom Ashby"}
        assert client.post("/v1/jobs", files={"file": ("a.txt", text)}, data=both).status_code == 422
