"""Draws that depend on a secret and a seed alone, and so are the same in every process and version of Python."""

import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

_Item = TypeVar("_Item")


class Draws:
    def __init__(self, secret: bytes, *seed: str) -> None:
        self._numbers = _numbers(secret, "\0".join(seed).encode(errors="surrogatepass"))

    def below(self, limit: int) -> int:
        return next(self._numbers) % limit

    def choice(self, items: Sequence[_Item]) -> _Item:
        return items[self.below(len(items))]


def _numbers(secret: bytes, seed: bytes) -> Iterator[int]:
    stream = hmac.digest(secret, seed, "sha256")
    for block in count():
        yield from struct.unpack(">8Q", hmac.digest(stream, b"%d" % block, "sha512"))
