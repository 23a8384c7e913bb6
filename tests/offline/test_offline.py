"""Whole processes, each in a network namespace of its own, with an empty home, and with telemetry asked for."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.heavy

HERE = Path(__file__).parent
ISOLATED = ["unshare", "--map-root-user", "--net", "--mount", sys.executable, HERE / "isolated.py"]
TEXT = "ለወ/ሮ አልማዝ ከበደ ይደውሉ። Please ask Mrs Almaz Kebede to call us back."


@pytest.fixture(scope="module", autouse=True)
def _needs_a_namespace():
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")


@pytest.fixture
def python(tmp_path):
    """Runs Python. Gives how often it tried to reach another machine, what it left in its home, and what it printed."""
    (home := tmp_path / "home").mkdir()
    # Nothing else is passed on: a variable such as CI may itself turn telemetry off.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SEWIR_DATA") if name in os.environ}
    environment |= {"HOME": str(home), "ORT_DISABLE_TELEMETRY": "0", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}

    def run(*arguments):
        command = [*ISOLATED, sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return SimpleNamespace(attempts=int(done.stdout), left=list(home.rglob("*")), said=done.stderr)

    return run


def test_a_command(python, root):
    done = python("-m", "sewir", "anonymize", root / "tests/cases/files/letter.docx", "-o", "out.docx")
    assert (done.attempts, done.left, " hidden" in done.said) == (0, [], True)


def test_a_folder_run_with_workers(python, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("1.txt", "2.txt"):
        (tmp_path / "in" / name).write_text(TEXT, "utf-8")
    done = python("-m", "sewir", "anonymize", "in", "-o", "out", "--jobs", "2")
    assert (done.attempts, done.left, len(list((tmp_path / "out").glob("*.txt")))) == (0, [], 2)


def test_a_server_with_a_pattern_and_a_job(python):
    done = python(HERE / "serve_a_job.py")
    assert (done.attempts, done.left) == (0, [])


def test_a_program_that_imports_any_part_of_sewir_first(python):
    done = python("-W", "error::RuntimeWarning", "-c", "import sewir.errors, onnxruntime")
    assert (done.attempts, done.left) == (0, [])


def test_a_program_that_imports_onnx_runtime_first_is_told(python):
    assert "import sewir first" in python("-c", "import onnxruntime, sewir").said


def test_the_hubs_telemetry_is_off_even_if_its_library_came_first(python):
    pytest.importorskip("huggingface_hub")
    script = "from huggingface_hub import constants; import sewir; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    assert python("-c", script).said == "True\n"


def test_a_name_lookup_would_be_seen(python):
    assert python("-c", "import socket\ntry: socket.getaddrinfo('sewir.invalid', 80)\nexcept OSError: pass").attempts


def test_onnx_runtimes_telemetry_would_be_seen(python):
    import onnxruntime

    privacy = Path(onnxruntime.__file__).with_name("Privacy.md")
    if not privacy.exists() or "ORT_DISABLE_TELEMETRY" not in privacy.read_text("utf-8"):
        pytest.skip("this release of ONNX Runtime has no telemetry on Linux")
    assert python("-c", "import onnxruntime").left
