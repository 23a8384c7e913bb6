"""Starts a server, sends it a text with a pattern and a job, and stops it."""

import subprocess
import sys
import time

import httpx

TEXT = "Please ask Mrs Almaz Kebede to call us back."
FIRST_UPLOAD = 11  # seconds; ONNX Runtime's telemetry waits 9 after it has been imported

with subprocess.Popen([sys.executable, "-m", "sewir", "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
    try:
        address = next(line for line in server.stderr if line.startswith(b"Serving")).decode().split()[2]
        started = time.monotonic()
        with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
            body = {"text": TEXT, "policy": {"patterns": [{"type": "BADGE", "regex": r"B\d{4}"}]}}
            assert "[person]" in client.post("/v1/anonymize", json=body).json()["text"]
            job = client.post("/v1/jobs", files={"file": ("letter.txt", TEXT.encode())}).headers["location"]
            while not client.get(job, params={"wait": 25}).json()["finished"]:
                pass
            assert "[person]" in client.get(f"{job}/result").text
        time.sleep(max(started + FIRST_UPLOAD - time.monotonic(), 0))
    finally:
        server.terminate()
