import hashlib
import json
from types import SimpleNamespace

import pytest

from sewir import ConfigurationError
from sewir.api.server import serve
from sewir.api.settings import ServiceSettings
from sewir.api.store.database import LazyDatabase
from sewir.cli import main

BODY = {"text": "Mrs Almaz Kebede"}


@pytest.fixture
def sewir(monkeypatch, capsys):
    """The command, in this process."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sewir", *arguments])
        with pytest.raises(SystemExit) as end:
            main()
        return SimpleNamespace(returncode=end.value.code, **capsys.readouterr()._asdict())

    return run


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_a_key_from_making_to_revoking(app_client, sewir):
    client = app_client()
    assert client.get("/v1/whoami").json() == {"name": "(local)"}
    key = sewir("keys", "create", "ጸሐፊ").out.strip()
    assert client.get("/v1/whoami").status_code == 401
    assert client.get("/v1/whoami", headers=bearer(key)).json() == {"name": "ጸሐፊ"}
    assert client.get("/v1/whoami", auth=("anyone", key)).status_code == 200
    assert client.get("/v1/whoami", headers=bearer(key[:-1])).status_code == 401

    assert sewir("keys", "revoke", "ጸሐፊ").returncode == 0
    for server in (client, app_client()):
        assert [server.get("/v1/whoami", headers=headers).status_code for headers in (bearer(key), {})] == [401, 401]
    name, _, state = sewir("keys", "list").out.split("\t")
    assert (name, state[:7]) == ("ጸሐፊ", "revoked")


def test_only_a_hash_is_stored(app_client, data_folder):
    service = app_client().service
    key = service.keys.create("clerk")
    service.storage.close()
    stored = b"".join(file.read_bytes() for file in data_folder.iterdir())
    assert hashlib.sha256(key.encode()).hexdigest().encode() in stored
    assert key[-32:].encode() not in stored


def test_a_name_is_held_once_and_its_next_key_is_another_caller(app_client):
    keys = app_client().service.keys
    first = keys.find(keys.create("clerk"))
    for name, cause in (("clerk", "revoke it first"), ("(local)", "letters"), ("", "letters"), ("a\nb", "letters")):
        with pytest.raises(ConfigurationError, match=cause):
            keys.create(name)
    keys.revoke("clerk")
    with pytest.raises(ConfigurationError, match="no valid key"):
        keys.revoke("clerk")
    assert keys.find(keys.create("clerk")).id != first.id


def test_the_shared_key_works_beside_named_ones(app_client):
    client = app_client("sesame")
    key = client.service.keys.create("clerk")
    names = [client.get("/v1/whoami", headers=bearer(one)).json()["name"] for one in ("sesame", key)]
    assert names == ["(SEWIR_API_KEY)", "clerk"]
    for authorization in ("Basic", "Basic Og==", "Basic \xe9", "Bearer", "Bearer \xe9"):
        assert client.get("/v1/whoami", headers={"Authorization": authorization.encode("latin-1")}).status_code == 401


def test_a_server_for_other_machines_starts_with_a_named_key_alone(app_client, monkeypatch):
    exposed = app_client(host="192.0.2.1")  # only a setting: nothing listens
    assert exposed.get("/v1/whoami").status_code == 401
    exposed.service.keys.create("clerk")
    started = []
    monkeypatch.setattr("sewir.api.server.serve_app", lambda app, settings: started.append(settings.host))
    serve(ServiceSettings.from_environment(host="192.0.2.1"), None)
    assert started == ["192.0.2.1"]


def test_a_damaged_database_opens_no_door(data_folder):
    data_folder.mkdir()
    (data_folder / "sewir.db").write_bytes(b"not a database" * 100)
    with pytest.raises(ConfigurationError, match="database"):
        serve(ServiceSettings.from_environment(port=0), None)


def test_a_database_that_fails_later_opens_none_either(app_client, data_folder):
    client = app_client()
    data_folder.mkdir()
    (data_folder / "sewir.db").write_bytes(b"not a database" * 100)
    for reply in (client.post("/v1/anonymize", json=BODY), client.get("/ready")):
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "10")
        assert data_folder.name not in reply.text
    assert client.get("/health").status_code == 200


@pytest.mark.parametrize("key", [None, "sesame"])
def test_texts_need_no_folder(app_client, tmp_path, key):
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file" / "data", tmp_path / "data"):
        client = app_client(key, data=folder)
        assert client.post("/v1/anonymize", json=BODY, headers=bearer(key)).json()["text"] == "Mrs [person]"
        assert client.get("/ready").status_code == 200
    assert not (tmp_path / "data").exists()


def test_hosts_and_origins_with_no_key(app_client):
    client = app_client()
    for headers, status in [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200),
        ({"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "stranger.example", "Origin": "http://stranger.example"}, 403),
        ({"Host": "127.0.0.1.stranger.example"}, 403),
        ({"Host": "testserver"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://stranger.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        reply = client.post("/v1/anonymize", json=BODY, headers=headers)
        assert (reply.status_code, "stranger" in reply.text) == (status, False), headers
    assert client.get("/health", headers={"Host": "stranger.example"}).status_code == 403
    assert client.get("/health", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_named_keys_on_loopback_leave_the_check_of_hosts_on(app_client):
    client = app_client()
    headers = bearer(client.service.keys.create("clerk")) | {"Host": "sewir.example"}
    assert [client.get(path, headers=headers).status_code for path in ("/", "/v1/whoami")] == [403, 403]
    for server in (app_client(allowed_hosts="sewir.example"), app_client(host="192.0.2.1")):  # nothing listens
        assert server.get("/v1/whoami", headers=headers).status_code == 200


def test_a_default_folder_that_is_there_but_closed_may_hold_keys(monkeypatch, tmp_path):
    def refuse(path):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path))
        storage = LazyDatabase(None, None)
        patch.setattr("pathlib.Path.stat", refuse)
        before = storage.exists()
        (tmp_path / "sewir").mkdir()
        after = storage.exists()
    assert (before, after) == (False, True)


def test_a_server_with_the_shared_key_goes_by_any_name_until_names_are_listed(app_client):
    def status(client, **headers):
        return client.get("/v1/whoami", headers=bearer("sesame") | headers).status_code

    assert status(app_client("sesame"), Host="sewir.example") == 200
    assert status(app_client("sesame"), Host="sewir.example", Origin="https://stranger.example") == 403
    listed = app_client("sesame", allowed_hosts="Sewir.example:443, other.example")
    assert [status(listed, Host=host) for host in ("sewir.example", "localhost", "third.example")] == [200, 200, 403]
    assert status(listed, Origin="https://sewir.example") == 200  # through a proxy that sets Host anew


def test_every_reply_has_the_security_headers(app_client):
    client = app_client("sesame")
    for reply in (client.get("/health"), client.get("/v1/whoami"), client.get("/none", headers=bearer("sesame"))):
        policy = reply.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy and "http" not in policy
        assert (reply.headers["x-content-type-options"], reply.headers["cache-control"]) == ("nosniff", "no-store")


@pytest.mark.filterwarnings("error::pydantic.warnings.UnsupportedFieldAttributeWarning")
def test_no_route_but_the_probes_and_the_page_is_open(app_client):
    client = app_client("sesame")
    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    assert {path for method, path in routes if client.request(method, path).status_code != 401} == {"/health", "/ready"}


def test_the_audit_log(app_client, sewir):
    client = app_client("sesame")
    clerk, judge = map(client.service.keys.create, ("clerk", "judge"))
    for key in ("sesame", clerk):
        client.post("/v1/anonymize", json=BODY | {"policy": "strict"}, headers=bearer(key))
    client.post("/v1/anonymize", json={"text": "teff", "policy": {"lists": {"ALMAZ": ["teff"]}}}, headers=bearer(judge))
    checksum = hashlib.sha256(b"Mrs [person]").hexdigest()

    shared, first, second = map(json.loads, sewir("audit", "--since", "2020-01-01").out.splitlines())
    expected = {"key_name": "clerk", "action": "anonymize", "policy": "strict", "counts": {"PERSON": 1}}
    assert (shared["key_name"], shared["output_sha256"]) == ("(SEWIR_API_KEY)", checksum)
    assert first == first | expected | {"input_sha256": None, "output_sha256": checksum}
    assert (second["key_name"], second["policy"], second["counts"]) == ("judge", "(inline)", {"OTHER": 1})
    assert json.loads(sewir("audit", "--sha256", checksum, "--key", "clerk").out) == first


def test_texts_are_audited_for_everyone_if_so_set_and_not_given_out_otherwise(app_client, tmp_path):
    (tmp_path / "file").touch()
    client = app_client(audit_texts=True, data=tmp_path / "file" / "data")
    assert client.post("/v1/anonymize", json=BODY).status_code == 503


def test_reading_makes_no_database(sewir, data_folder):
    done = sewir("keys", "list")
    assert (done.returncode, "holds no database" in done.err, data_folder.exists()) == (1, True, False)
