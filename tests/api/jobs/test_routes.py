import hashlib
import io
import json
import shutil

import docx
import pytest
from fastapi.testclient import TestClient

from sewir.api.app import create_app
from sewir.api.store.audit import entries

LETTER = "Mrs Almaz Kebede can be reached on 0911 23 45 67."
RELEASED = "Mrs [person] can be reached on"


@pytest.fixture(scope="module")
def app(fresh_settings):
    return create_app(None, {}, [], settings=fresh_settings(upload_bytes=200_000, body_bytes=20_000))


@pytest.fixture(scope="module")
def client(app):
    with TestClient(app, headers=key_of(app, "clerk")) as client:
        yield client


def key_of(app, name):
    return {"Authorization": f"Bearer {app.state.service.keys.create(name)}"}


def ended(client, reply):
    assert reply.status_code == 202, reply.text
    while (job := client.get(reply.headers["Location"], params={"wait": 25}).json())["state"] in ("queued", "running"):
        pass
    return job


def word_file(text):
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(stream)
    return stream.getvalue()


def test_a_word_file_comes_back_with_its_name_anonymized_and_a_report(app, client):
    source = word_file("ወ/ሮ አልማዝ ከበደ ትናንት መጡ።")
    job = ended(
        client, client.post("/v1/jobs", files={"file": ("የአልማዝ ከበደ ውሳኔ.docx", source)}, data={"style": "numbered"})
    )
    assert (job["state"], job["progress"], job["cause"]) == ("done", 1, None)
    result = client.get(f"/v1/jobs/{job['id']}/result")
    assert docx.Document(io.BytesIO(result.content)).paragraphs[0].text == "ወ/ሮ ግለሰብ-1 ትናንት መጡ።"
    assert job["result"]["name"] == "የግለሰብ-1 ውሳኔ.docx"
    assert job["result"]["sha256"] == hashlib.sha256(result.content).hexdigest()

    report = client.get(f"/v1/jobs/{job['id']}/report").json()
    assert report["files"][0]["input"]["sha256"] == hashlib.sha256(source).hexdigest()
    page = client.get(f"/v1/jobs/{job['id']}/report", params={"format": "html"})
    assert job["result"]["sha256"] in page.text and "አልማዝ" not in page.text
    assert page.headers["Content-Disposition"].startswith("attachment")

    with app.state.service.database.reading() as connection:
        (entry,) = entries(connection, sha256=job["result"]["sha256"])
    assert (entry["key_name"], entry["action"], entry["job_id"]) == ("clerk", "job.released", job["id"])
    assert (entry["policy"], entry["counts"]) == ("default", {"PERSON": 1})


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_an_old_word_file_comes_back_as_docx(client, root):
    source = (root / "tests/fixtures/documents/converted/letter.doc").read_bytes()
    job = ended(client, client.post("/v1/jobs", files={"file": ("letter.doc", source)}))
    result = client.get(f"/v1/jobs/{job['id']}/result")
    assert 'filename="letter.docx"' in result.headers["Content-Disposition"]
    assert docx.Document(io.BytesIO(result.content)).paragraphs[0].text.startswith(RELEASED)


def test_a_raw_body_takes_its_options_from_a_header(client):
    options = json.dumps({"name": "letter.docx", "to": "txt", "known": ["reached"], "keep": ["Almaz Kebede"]})
    job = ended(client, client.post("/v1/jobs", content=word_file(LETTER), headers={"Sewir-Options": options}))
    text = client.get(f"/v1/jobs/{job['id']}/result").text
    assert job["result"]["name"] == "letter.txt"
    assert "Almaz Kebede" in text and "reached" not in text and "0911" not in text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Name,kod\n{},{}\n{},{}\n", "output.txt"),
        ('<a><b name="{}" kod="{}"/><b name="{}" kod="{}"/></a>', "output.xml"),
    ],
)
def test_a_register_with_no_name_is_known_by_its_content(client, text, name):
    job = ended(client, client.post("/v1/jobs", content=text.format("Orla Pennick", 325425, "Almaz Kebede", 205875)))
    assert client.get(f"/v1/jobs/{job['id']}/result").text == text.format(*["[person]", "[ID number]"] * 2)
    assert job["result"]["name"] == name


def test_a_form_takes_lists_by_line_by_field_and_as_json(client):
    fields = {"known": ["apples\r\npears\r\n", "plums"], "options": '{"known": ["figs"]}', "subject": ""}
    source = b"We sold apples, and pears, and plums, and figs, and bread.\r\n--\r\n\r\n"
    job = ended(client, client.post("/v1/jobs", files={"file": ("a.txt", source)}, data=fields))
    text = client.get(f"/v1/jobs/{job['id']}/result").content
    assert text.endswith(b", and bread.\r\n--\r\n\r\n")
    assert not any(word in text for word in (b"apples", b"pears", b"plums", b"figs"))


def test_a_name_stays_a_name_and_a_result_is_never_shown(client):
    options = json.dumps({"name": '../../x"; y=<b>\r\nSet-Cookie: z.html'})
    job = ended(client, client.post("/v1/jobs", content=f"<p>{LETTER}</p>", headers={"Sewir-Options": options}))
    result = client.get(f"/v1/jobs/{job['id']}/result")
    assert RELEASED in result.text
    assert result.headers["Content-Type"] == "application/octet-stream"
    disposition = result.headers["Content-Disposition"]
    assert disposition.startswith("attachment; ") and disposition.count('"') == disposition.count(";") == 2
    assert not set(disposition) & set("<>/\r\n")


def test_a_file_that_cannot_be_read_fails_with_its_cause(client):
    job = ended(client, client.post("/v1/jobs", files={"file": ("Almaz.docx", word_file(LETTER)[:900])}))
    assert (job["state"], job["result"]) == ("failed", None)
    assert job["cause"].startswith("the file ") and "Almaz" not in job["cause"]
    for part in ("result", "report"):
        reply = client.get(f"/v1/jobs/{job['id']}/{part}")
        assert reply.status_code == 409 and job["cause"] in reply.json()["detail"]


def test_one_key_cannot_read_list_or_delete_the_jobs_of_another(app, client):
    job, other = ended(client, client.post("/v1/jobs", content=LETTER)), key_of(app, "stranger")
    assert client.get("/v1/jobs", headers=other).json() == {"jobs": []}
    unknown = client.get(f"/v1/jobs/{'0' * 32}", headers=other)
    for method, part in (("GET", ""), ("GET", "/result"), ("GET", "/report"), ("DELETE", "")):
        reply = client.request(method, f"/v1/jobs/{job['id']}{part}", headers=other)
        assert (reply.status_code, reply.json()) == (404, unknown.json())
    assert RELEASED in client.get(f"/v1/jobs/{job['id']}/result").text


def test_jobs_are_listed_newest_first_until_they_are_deleted(client):
    first, second = (ended(client, client.post("/v1/jobs", content=LETTER)) for _ in range(2))
    assert client.get("/v1/jobs", params={"limit": 2}).json() == {"jobs": [second, first]}
    assert client.get("/v1/jobs", params={"limit": 1, "offset": 1}).json() == {"jobs": [first]}
    assert client.delete(f"/v1/jobs/{second['id']}").status_code == 204
    assert client.get("/v1/jobs", params={"limit": 1}).json() == {"jobs": [first]}
    assert client.get(f"/v1/jobs/{second['id']}/result").status_code == 404
    assert client.get("/v1/jobs/%00").status_code == 404


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ('name="file"; filename="a; name=b.txt"', "a; name=b.txt"),
        ('name="file"; filename="C:\\files\\a.txt"', "a.txt"),
        ("name=file; filename=x.txt; filename*=utf-8''%E1%88%80.txt", "ሀ.txt"),
        ("name=file; name*0=x; name*=y", "output.txt"),
    ],
)
def test_a_file_name_is_read_as_each_client_writes_it(client, parameters, name):
    body = f"--b\r\nContent-Disposition: form-data; {parameters}\r\n\r\nThe court met.\r\n--b--\r\n"
    reply = client.post("/v1/jobs", content=body, headers={"Content-Type": 'Multipart/Form-Data; boundary="b"'})
    assert ended(client, reply)["result"]["name"] == name


FILE = {"file": ("a.txt", b"Almaz")}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
FIELD = b"--b\r\nContent-Disposition: form-data; name=file\r\n"


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"content": b""}, 422, "empty"),
        ({"content": b"x", "params": {"known": "Almaz"}}, 422, "URL"),
        ({"content": b"x", "headers": {"Sewir-Options": "Almaz"}}, 422, "JSON object"),
        ({"content": b"x", "headers": {"Sewir-Options": '{"Almaz": 1}'}}, 422, "unknown key"),
        ({"content": b"x" * 200_001}, 413, "200,000"),
        ({"files": FILE, "data": {"known": "Almaz" * 5000}}, 413, "options"),
        ({"files": FILE, "data": {"policy": "Almaz"}}, 422, "policy"),
        ({"files": FILE, "data": {"style": "Almaz"}}, 422, "style"),
        ({"files": FILE, "data": {"to": "Almaz"}}, 422, "options.to"),
        ({"files": FILE, "data": {"subject": ["Almaz", "Abebe"]}}, 422, "twice"),
        ({"files": FILE, "data": {"subject": b"Almaz\xff"}}, 422, "UTF-8"),
        ({"files": [*FILE.items(), *FILE.items()]}, 422, "one field"),
        (
            {"content": b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\nAlmaz', "headers": FORM},
            422,
            "cut off",
        ),
        ({"content": b"--b\r\n\r\nAlmaz\r\n--b--", "headers": FORM}, 422, "no name"),
        ({"content": b"--b\r\nAlmaz Kebede: x\r\n\r\nx\r\n--b--", "headers": FORM}, 422, "no name"),
        ({"content": b"Almaz", "headers": FORM}, 422, "cut off"),
        (
            {"content": FIELD + b"Content-Transfer-Encoding: Base64\r\n\r\neA==\r\n--b--", "headers": FORM},
            422,
            "encoded",
        ),
        ({"content": b"Almaz", "headers": {"Content-Type": "multipart/form-data"}}, 422, "boundary"),
    ],
)
def test_a_wrong_upload_is_refused_at_once_and_leaves_no_job(client, caplog, request_, status, cause):
    before = client.get("/v1/jobs", params={"limit": 1}).json()
    reply = client.post("/v1/jobs", **request_)
    assert (reply.status_code, reply.headers["Content-Type"]) == (status, "application/problem+json")
    assert cause in reply.json()["detail"] and "Almaz" not in reply.text and not caplog.text
    assert client.get("/v1/jobs", params={"limit": 1}).json() == before
