"""A name is sent through every route and in every part of a request. It must be nowhere afterwards."""

import io
import json
import re
import socket
import zipfile
from urllib.parse import quote

import docx

NAME, AMHARIC_NAME = "Zelquorra Vantisk", "ዘልቆራ ቫንቲስክ"
TYPE = "ZELQUORRA"
TEXT = f"Mrs {NAME} is ill, and eats no teff.\nወ/ሮ {AMHARIC_NAME} ታመዋል።"
WORDS = [*NAME.lower().split(), *AMHARIC_NAME.split()]
SPELLINGS = {
    *(word.encode(encoding).lower() for word in WORDS for encoding in ("utf-8", "utf-16-le", "unicode_escape")),
    *(quote(word).lower().encode() for word in WORDS),
}
POLICY = {"lists": {TYPE: ["teff"]}, "known": [NAME], "words": {"en": {"PERSON": "someone"}}}
OPTIONS = {"known": [NAME], "keep": ["Mr Vantisk"], "subject": NAME, "policy": POLICY}
PLACE = {"start": 4, "end": 21, "entity_type": TYPE, "score": 1}
BODIES = {
    "/v1/reviews/{review_id}/corrections": {"correction": {"action": "hide", "start": 0, "end": 3, "type": TYPE}},
    "/v1/reviews/{review_id}/undo": {},
    "/v1/reviews/{review_id}/release": {},
    "/v1/anonymize": {"text": TEXT, "style": "token", "vault": True, **OPTIONS},
    "/v1/analyze": {"text": TEXT, "policy": {"patterns": [{"type": TYPE, "regex": NAME}]}},
    "/analyze": {
        "text": TEXT,
        "language": "en",
        "allow_list": [NAME],
        "ad_hoc_recognizers": [{"supported_entity": TYPE, "patterns": [{"name": NAME, "regex": NAME, "score": 1}]}],
    },
    "/anonymize": {"text": TEXT, "analyzer_results": [PLACE], "anonymizers": {TYPE: {"type": "hash"}}},
    "/deanonymize": {
        "text": TEXT,
        "anonymizer_results": [PLACE],
        "deanonymizers": {TYPE: {"type": "deanonymize_keep"}},
    },
}


def holds_name(data):
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data += b"".join(map(archive.read, archive.namelist()))
    lower = data.lower()
    return any(spelling in lower for spelling in SPELLINGS)


def spoiled(value):
    """The value again and again, each time with the name in one more place, where it is likely to be wrong."""
    yield f"(?P<{NAME}"
    if isinstance(value, dict):
        yield value | {NAME: NAME}
        yield from (value | {key: one} for key in value for one in spoiled(value[key]))
    elif isinstance(value, list) and value:
        yield from ([one] for one in spoiled(value[0]))


def word_file():
    document, stream = docx.Document(), io.BytesIO()
    document.core_properties.author = NAME
    document.add_paragraph(TEXT)
    document.save(stream)
    return stream.getvalue()


def upload(client, collection, name, data, **options):
    reply = client.post(collection, files={"file": (name, data)}, data={"options": json.dumps(OPTIONS | options)})
    while reply.json().get("state") in ("queued", "running"):
        reply = client.get(f"{collection}/{reply.json()['id']}", params={"wait": 20})
    return reply.json()


def send_documents(client, collection):
    """Gives the id of the one that can be read."""
    for suffix, data in {"json": f'{{"{NAME}": {NAME}', "pdf": f"%PDF-1.7 {NAME}", NAME: f"\0\1{NAME}"}.items():
        failed = upload(client, collection, f"{NAME}.{suffix}", data.encode())
        assert failed["state"] == "failed" and not holds_name(failed["cause"].encode())
    for key in ("style", "language", "policy", "knowledge", "k", NAME):
        assert upload(client, collection, f"{NAME}.txt", TEXT.encode(), **{key: NAME})["status"] == 422
    done = upload(client, collection, f"{NAME} {AMHARIC_NAME}.docx", word_file())
    assert done["state"] == "done"
    return done["id"]


def seen(client, ids):
    shown = client.get(f"/v1/reviews/{ids['review_id']}/preview").json()
    return {"revision": shown["revision"], "digest": shown["preview"]["digest"]}


def sweep(client, ids, bodies):
    description = client.get("/openapi.json").json()
    schemas = description["components"]["schemas"]
    routes = [(method, path, one) for path, methods in description["paths"].items() for method, one in methods.items()]
    for method, template, route in routes:
        made_up = re.sub(r"{\w+}", quote(NAME), template)
        client.request(method, made_up, params={NAME: NAME}, content=TEXT)
        for header in ("Authorization", "Host", "Origin", "Content-Type", "Sewir-Options"):
            client.request(method, made_up, headers={header: NAME}, content=f'{{"text": "{NAME}')
        if method == "delete":
            continue  # the documents are to be on the disk when it is searched
        path = re.sub(r"{(\w+)}", lambda parameter: ids.get(parameter[1], "1"), template)
        client.request(method, path)
        for parameter in route.get("parameters", ()):
            client.request(method, path, params={parameter["name"]: NAME})
        if content := route.get("requestBody", {}).get("content", {}).get("application/json"):
            keys = schemas[content["schema"]["$ref"].rpartition("/")[2]]["properties"]
            body = bodies[template] | {key: value for key, value in seen(client, ids).items() if key in keys}
            for one in (*spoiled(body), *(body | {key: NAME} for key in keys)):
                client.request(method, path, json=one)
            assert client.request(method, path, json=body).is_success, template


def files_with_name(*folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if holds_name(file.name.encode() + file.read_bytes())]


def test_the_search_finds_what_it_is_for():
    forms = (TEXT.encode("utf-16"), json.dumps(AMHARIC_NAME).encode(), quote(AMHARIC_NAME).encode(), word_file())
    assert all(map(holds_name, (*forms, TYPE.encode())))


def test_a_name_is_in_no_error_no_log_and_no_file(served, app_client, tmp_path, monkeypatch, data_folder):
    service = app_client().service
    key = service.keys.create("clerk")
    service.storage.close()
    monkeypatch.chdir(tmp_path)
    folders = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}

    def check(reply):
        request = f"{reply.request.method} {reply.request.url.path} {reply.status_code}"
        assert reply.status_code < 500, request
        assert reply.is_success or not holds_name(reply.read() + str(reply.headers).encode()), request

    with served(SEWIR_KEY="for vaults", SEWIR_JOB_PROCESSES="1", **folders) as server:
        client = server.client
        client.headers["Authorization"], client.event_hooks["response"] = f"Bearer {key}", [check]
        ids = {"job_id": send_documents(client, "/v1/jobs"), "review_id": send_documents(client, "/v1/reviews")}
        made = client.post("/v1/anonymize", json={"text": TEXT, "style": "token", "vault": True}).json()
        sweep(client, ids, BODIES | {"/v1/restore": {"text": f"{made['text']} {NAME}", "vault": made["vault"]}})
        review = f"/v1/reviews/{ids['review_id']}"
        body = BODIES["/v1/reviews/{review_id}/corrections"] | {"revision": seen(client, ids)["revision"]}
        client.post(f"{review}/corrections", json=body).raise_for_status()
        client.post(f"{review}/release", json=seen(client, ids)).raise_for_status()
        for part in ("result", "report", "exports/known.txt", "exports/training.jsonl"):
            client.get(f"{review}/{part}").raise_for_status()
        for path in (f"/{NAME}", f"/review/{NAME}"):
            client.get(path)
        with socket.create_connection((client.base_url.host, client.base_url.port), 120) as connection:
            connection.sendall(f"{TEXT}\r\n\r\n".encode())
            assert b" 400 " in connection.recv(100)
        assert not holds_name(client.get("/metrics").content)
        assert not files_with_name(data_folder, tmp_path)
    assert not holds_name(server.log)
    assert not files_with_name(data_folder, tmp_path)
