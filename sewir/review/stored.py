"""What all that a review stores has in common."""

import base64
import zlib
from typing import Literal, Self

import numpy as np
from pydantic import ConfigDict, ValidationError

from sewir.config import Settings
from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.sheets import Sheet
from sewir.errors import InputError
from sewir.values import Note

_PLACE = "<i4"


class Stored(Settings):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1, 2] = 2
    """Format 1 has no erasures, and no step that puts a region back."""

    @classmethod
    def load(cls, data: bytes) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError:
            raise InputError("the review is damaged, or of a later release: upgrade Sewir, or begin it anew") from None

    def dump(self) -> bytes:
        return self.model_dump_json().encode()


class StoredBlock(Settings):
    """Its text is its segment's."""

    angle: float
    places: str

    @classmethod
    def of(cls, block: Block) -> Self:
        packed = zlib.compress(block.places.astype(_PLACE).tobytes())
        return cls(angle=block.angle, places=base64.b64encode(packed).decode())

    def block(self, text: str) -> Block:
        numbers = np.frombuffer(zlib.decompress(base64.b64decode(self.places)), _PLACE)
        return Block(text, self.angle, numbers.astype(np.int32).reshape(len(text), -1))


class StoredSheet(Settings):
    model_config = Stored.model_config

    size: tuple[int, int]
    segments: tuple[int, int]
    blocks: list[StoredBlock]
    notes: list[Note]
    removed: list[tuple[Box, str]]
    has_hidden_text: bool
    hidden_text: str
    erasure: Erasure | None = None

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        fields = {name: getattr(sheet, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"blocks": [StoredBlock.of(block) for block in sheet.blocks]})

    def sheet(self, texts: list[str]) -> Sheet:
        """`texts` are those of all the file's segments."""
        blocks = [one.block(texts[index]) for index, one in enumerate(self.blocks, self.segments[0])]
        rest = self.notes, self.removed, self.has_hidden_text, self.hidden_text, self.erasure
        return Sheet(self.size, self.segments, blocks, *rest)
