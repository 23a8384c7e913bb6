"""Turns off the reports that Sewir's libraries would send to their makers."""

import os
import sys
import warnings

_ONNX_RUNTIME = "ORT_DISABLE_TELEMETRY"
_HUGGING_FACE = "HF_HUB_DISABLE_TELEMETRY"


def disable_telemetry() -> None:
    """Disable telemetry in this process and its children, whatever their environment says.

    The libraries read their variables once, when they are imported, so this must come first.
    """
    if "onnxruntime" in sys.modules and os.environ.get(_ONNX_RUNTIME) != "1":
        warnings.warn(
            "onnxruntime was imported before sewir, and may report this machine to Microsoft: "
            f"import sewir first, or set {_ONNX_RUNTIME}=1",
            RuntimeWarning,
            stacklevel=3,
        )
    os.environ.update({_ONNX_RUNTIME: "1", _HUGGING_FACE: "1"})
    if hub_settings := sys.modules.get("huggingface_hub.constants"):
        setattr(hub_settings, _HUGGING_FACE, True)
