"""The network that reads a whole story, ties its sensitive facts to persons, and says who and what is to be hidden.

It is written once, over a few array operations. NumPy supplies them here, and Keras in training.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Arrays

STORIES_FILE = "stories.npz"
PROTECTED_ROLES = ("source", "victim", "suspect", "patient", "subject", "relative")
ROLES = (*PROTECTED_ROLES, "public", "bystander", "famous", "none")

POINTS_TO = {
    **dict.fromkeys(("token_neighbours", "mention_ends", "words_before", "words_after"), "tokens"),
    **dict.fromkeys(("token_sentences", "sentence_neighbours", "mention_sentences", "tie_sentences"), "sentences"),
    **dict.fromkeys(("first_mentions", "tie_mentions", "pair_mentions", "pair_persons"), "mentions"),
    "mention_entities": "entities",
}
"""The inputs that are indexes, each with the input whose rows it points to. A tie joins a sentence to a mention of a
person whom it may be about. A pair joins a mention to a nearby mention of another person."""

_VECTOR_SCALE = 6.0
_STEP = 2**-7
_NEARBY = (1, 3, 10)  # tokens


class Operations(ABC):
    """What the network needs of an array library. A layer is known by its name."""

    library: Any
    """A module with NumPy's `concatenate`, `take`, `max`, `maximum` and `tanh`."""

    @abstractmethod
    def dense(self, name: str, values: Any, units: int | None = None) -> Any:
        """Apply a linear layer. Without `units`, it has the network's usual width."""

    @abstractmethod
    def embed(self, name: str, ids: Any) -> Any:
        """Look up a row for each id."""

    @abstractmethod
    def pool(self, values: Any, groups: Any, like: Any) -> Any:
        """Return for each row of `like` the largest values of its group, or zeros if that is empty."""

    def dropout(self, values: Any) -> Any:
        """Set some values to zero in training."""
        return values

    def layer(self, name: str, *states: Any, evidence: Any = None) -> Any:
        """Apply a hidden layer to several states side by side, and to evidence, which gets no dropout."""
        values = self.dropout(self.library.concatenate(states, axis=1))
        values = values if evidence is None else self.library.concatenate([values, evidence], axis=1)
        return self.library.maximum(self.dense(name, values), 0)

    def rows(self, values: Any, indexes: Any) -> Any:
        """Return some rows."""
        return self.library.take(values, indexes, axis=0)

    def sigmoid(self, logits: Any) -> Any:
        """Turn log odds into probabilities."""
        return 0.5 + 0.5 * self.library.tanh(logits / 2)


def read_story(ops: Operations, story: Mapping[str, Any]) -> dict[str, Any]:
    """Return the logits of a story: `hidden` and `roles` for each entity, `facts` for each tie, and two more.

    `leads` says for each pair whether its mention would lead to its person, if that person were protected.
    `sensitive` says for each sentence whether it tells a fact, and whether that is about a person with no name.
    """
    layer, rows, largest = ops.layer, ops.rows, ops.library.max

    def columns(values: Any, name: str) -> list[Any]:
        return [rows(values, story[name][:, column]) for column in range(story[name].shape[1])]

    letters = [ops.embed(f"letters_{place}", story["letters"][:, place]) for place in range(story["letters"].shape[1])]
    words = layer("words", story["vectors"] * _VECTOR_SCALE, *letters, evidence=story["tokens"])
    tokens = words + layer("tokens", words, *columns(words, "token_neighbours"))

    all_tokens = ops.pool(tokens, story["token_sentences"], story["sentences"])
    sentences = layer("sentences", all_tokens, evidence=story["sentences"])
    sentences += layer("passages", sentences, *columns(sentences, "sentence_neighbours"))
    sensitive = ops.dense("sensitive", sentences, 2)

    sides = [story["words_before"], story["words_after"]]
    nearby = [largest(rows(story["cues"], side[:, :size]), axis=1) for side in sides for size in _NEARBY]
    mentions = layer(
        "mentions",
        *columns(tokens, "mention_ends"),
        *(largest(rows(tokens, side), axis=1) for side in sides),
        rows(sentences, story["mention_sentences"]),
        evidence=ops.library.concatenate([story["mentions"], *nearby], axis=1),
    )
    of_mentions = story["mention_entities"]
    all_mentions = ops.pool(mentions, of_mentions, story["entities"])
    entities = layer("entities", all_mentions, rows(mentions, story["first_mentions"]), evidence=story["entities"])

    tied = rows(of_mentions, story["tie_mentions"])
    of_sentence, of_person = rows(sentences, story["tie_sentences"]), rows(entities, tied)
    ties = layer("ties", of_sentence, of_person, rows(mentions, story["tie_mentions"]), evidence=story["ties"])
    facts = ops.dense("facts", ties, 1) + rows(sensitive, story["tie_sentences"])[:, :1]
    told, surest = (ops.pool(values, tied, entities) for values in (ties * ops.sigmoid(facts), ops.sigmoid(facts)))
    entities += layer("told", entities, told, evidence=surest)
    alone = ops.dense("alone", ops.library.concatenate([entities, surest], axis=1), 1)

    # A relative, a village or an age is hidden for the sake of a protected person nearby.
    own, other = story["pair_mentions"], story["pair_persons"]
    pairs = layer("pairs", rows(mentions, own), rows(mentions, other), evidence=story["pairs"])
    near = pairs * rows(ops.sigmoid(alone), rows(of_mentions, other))
    entities += layer("near", entities, ops.pool(near, rows(of_mentions, own), entities), evidence=story["entities"])
    return {
        "alone": alone,
        "hidden": alone + ops.dense("hidden", entities, 1),
        "roles": ops.dense("roles", entities, len(ROLES)),
        "facts": facts,
        "leads": ops.dense("leads", pairs, 1),
        "sensitive": sensitive,
    }


class _NumpyOperations(Operations):
    library = np

    def __init__(self, weights: Arrays) -> None:
        self._weights = weights

    def dense(self, name: str, values: Any, units: int | None = None) -> Any:
        return values @ self._weights[name][:-1] + self._weights[name][-1]

    def embed(self, name: str, ids: Any) -> Any:
        return self._weights[name][ids]

    def pool(self, values: Any, groups: Any, like: Any) -> Any:
        pooled, order = np.zeros((len(like), values.shape[1]), np.float32), groups.argsort(kind="stable")
        if len(order):
            present, firsts = np.unique(groups[order], return_index=True)
            pooled[present] = np.maximum.reduceat(values[order], firsts)
        return pooled


class StoryReading(NamedTuple):
    """The probabilities for the logits that `read_story` gives."""

    hidden: NDArray[np.float32]
    roles: NDArray[np.float32]
    facts: NDArray[np.float32]
    leads: NDArray[np.float32]
    sensitive: NDArray[np.float32]


class StoryNetwork:
    """Several networks that were trained alike, and whose logits are averaged."""

    def __init__(self, members: Sequence[Arrays]) -> None:
        """Take each network's weights by layer. The last row of a linear layer is its bias."""
        self._members = members

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the weights from a pack's models."""
        with np.load(folder / STORIES_FILE) as file:
            layers = {name: weights.astype(np.float32) for name, weights in file.items()}
        return cls([dict(zip(layers, member, strict=True)) for member in zip(*layers.values(), strict=True)])

    def save(self, folder: Path) -> None:
        """Write the weights into a pack's models. They are rounded, so that the file compresses well."""
        layers = {name: np.array([member[name] for member in self._members]) for name in self._members[0]}
        rounded: dict[str, Any] = {
            name: ((weights / _STEP).round() * _STEP).astype(np.float16) for name, weights in layers.items()
        }
        np.savez_compressed(folder / STORIES_FILE, **rounded)

    def read(self, story: Arrays) -> StoryReading:
        """Return what the networks say of a story."""
        members = [_NumpyOperations(weights) for weights in self._members]
        outputs = [read_story(ops, story) for ops in members]
        hidden, roles, facts, leads, sensitive = (
            np.mean([output[name] for output in outputs], axis=0) for name in StoryReading._fields
        )
        odds, sigmoid = np.exp(roles - roles.max(axis=1, keepdims=True)), members[0].sigmoid
        roles = odds / odds.sum(axis=1, keepdims=True)
        return StoryReading(
            sigmoid(hidden[:, 0]), roles, sigmoid(facts[:, 0]), sigmoid(leads[:, 0]), sigmoid(sensitive)
        )
