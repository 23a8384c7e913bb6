"""Where a pretrained encoder comes from: a folder that the user names, or the model hub."""

import os
from pathlib import Path

from sewir.errors import ConfigurationError
from sewir.extras import require
from sewir.models.manifest import Base

FOLDER_VARIABLE = "SEWIR_ENCODERS"

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def check_extra() -> None:
    """Raise a ConfigurationError unless the libraries of the best tier are installed."""
    require("best", "the best tier", "torch", "transformers")


def base_folder(base: Base) -> Path:
    """Return the folder of an encoder. The hub is asked only if no folder is named and its cache lacks a file."""
    own_name = base.name.rpartition("/")[2]
    if named := os.environ.get(FOLDER_VARIABLE):
        folder = Path(named).expanduser() / own_name
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise ConfigurationError(f"{FOLDER_VARIABLE}: {folder} lacks {missing[0]} of {base.name}")
        return folder
    from huggingface_hub import hf_hub_download

    try:
        files = [hf_hub_download(base.name, name, revision=base.revision) for name in _FILES]
    except Exception as error:
        raise ConfigurationError(
            f"{base.name} can't be fetched from the model hub ({type(error).__name__}): "
            f"put it in a folder {own_name}, and set {FOLDER_VARIABLE} to the folder above that"
        ) from error
    return Path(files[0]).parent
