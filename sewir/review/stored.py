"""What all that a review stores has in common."""

import base64
import zlib
from typing import Self

import numpy as np
from pydantic import ValidationError

from sewir.config import Format, Settings
from sewir.errors import InputError
from sewir.formats.scans.blocks import Block
from sewir.formats.scans.words import Box
from sewir.formats.sheets import Sheet
from sewir.values import Note

_PLACE = "<i4"


class Stored(Settings):
    format: Format = 1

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
    size: tuple[int, int]
    segments: tuple[int, int]
    blocks: list[StoredBlock]
    notes: list[Note]
    removed: list[tuple[Box, str]]
    has_hidden_text: bool
    hidden_text: str

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        fields = {name: getattr(sheet, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"blocks": [StoredBlock.of(block) for block in sheet.blocks]})

    def sheet(self, texts: list[str]) -> Sheet:
        """`texts` are those of all the file's segments."""
        blocks = [one.block(texts[index]) for index, one in enumerate(self.blocks, self.segments[0])]
        return Sheet(self.size, self.segments, blocks, self.notes, self.removed, self.has_hidden_text, self.hidden_text)
