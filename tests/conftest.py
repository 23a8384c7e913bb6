import os
import signal
import subprocess
import sys
import uuid
from functools import cache
from pathlib import Path

import pytest

from sewir import Anonymizer, Policy
from sewir.api.settings import ServiceSettings

ROOT = Path(__file__).parent.parent

for _name in [name for name in os.environ if name.startswith("SEWIR_")]:
    if _name in ("SEWIR_KEY", "SEWIR_API_KEY") or _name.removeprefix("SEWIR_").lower() in ServiceSettings.model_fields:
        del os.environ[_name]

# A shell starts a background job with SIGINT ignored. The commands that tests interrupt would inherit that, and hang.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    """Mark as heavy the tests that read the corpora, run OCR or start PostgreSQL."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if {"corpora", "with_ocr", "postgres"} & {*item.fixturenames} or parameters.get("fresh_settings") == "postgresql":
        item.add_marker(pytest.mark.heavy)


@pytest.fixture(scope="session", autouse=True)
def _data_of_the_session(tmp_path_factory):
    """For fixtures that outlive a test. Nothing may fall back on the folder in the user's home."""
    os.environ["SEWIR_DATA"] = str(tmp_path_factory.mktemp("data") / "sewir")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """The service's, new for each test. It does not exist until something is stored."""
    folder = tmp_path_factory.getbasetemp() / f"data-{uuid.uuid4().hex}"
    monkeypatch.setenv("SEWIR_DATA", str(folder))
    return folder


@cache
def _anonymizer(policy, style):
    return Anonymizer(policy, style)


def _pick(policy, style):
    return Anonymizer(Policy(**policy), style) if isinstance(policy, dict) else _anonymizer(policy, style)


@pytest.fixture
def rewritten():
    """The anonymized text. A policy is a built-in name or a dict."""
    return lambda text, policy="default", style=None, **given: _pick(policy, style).anonymize(text, **given).text


@pytest.fixture
def hidden():
    """What was hidden, in order."""

    def run(text, policy="default", **given):
        return [text[edit.start : edit.end] for edit in _pick(policy, None).anonymize(text, **given).edits]

    return run


@pytest.fixture
def found():
    """Each finding's text and type."""
    return lambda text: [(text[f.start : f.end], f.type) for f in _pick("default", None).analyze(text).findings]


@pytest.fixture
def sewir(tmp_path):
    """Runs the command in the test's folder, with the code page of a Windows console."""

    def run(*arguments, stdin=b"", **variables):
        environment = {k: v for k, v in os.environ.items() if k not in ("SEWIR_API_KEY", "SEWIR_KEY")}
        environment |= {"PYTHONIOENCODING": "cp1252", **variables}
        command = [sys.executable, "-m", "sewir", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path, env=environment, timeout=600)

    return run


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SEWIR_CORPORA", ROOT.parent / "shared" / "corpora"))
    if not folder.is_dir():
        pytest.skip("the corpora are not here; SEWIR_CORPORA names their folder")
    return folder
