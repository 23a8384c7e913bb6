"""A pack's history.json, which has each network's loss and accuracy in each epoch of its training."""

from pydantic import BaseModel, TypeAdapter, ValidationError

from sewir.config import faults_of
from sewir.errors import ConfigurationError
from sewir.packs.pack import MODELS, Pack

HISTORY_FILE = "history.json"


class EpochMetrics(BaseModel):
    """The loss and the accuracy on the training data in one epoch."""

    loss: float | None = None
    accuracy: float | None = None


History = dict[str, list[EpochMetrics]]


def read_history(pack: Pack) -> History:
    """Read a pack's history, which is empty if the pack has no such file."""
    path = pack.folder / MODELS / HISTORY_FILE
    try:
        history = TypeAdapter(History).validate_json(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
    except ValidationError as error:
        raise ConfigurationError(f"{path}: {faults_of(error)[0][1]}") from None
    return {network: epochs for network, epochs in history.items() if epochs}
