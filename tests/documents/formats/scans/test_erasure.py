import io

import numpy as np
import pytest
from PIL import Image

from sewir.documents.formats.scans.erasure import Erasure, Region
from sewir.documents.formats.scans.paint import PrintedRun, Typesetter
from sewir.documents.formats.scans.words import Box

PAGE = Box(0, 0, 300, 40)
INK = [Box(5, 5, 60, 35), Box(100, 5, 160, 35), Box(200, 5, 260, 35)]


def _png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(("restored", "shown"), [((), [False, False]), ({0}, [True, False]), ({1}, [False, True])])
def test_a_region_is_put_back_alone_after_an_earlier_one_was_spared(restored, shown):
    mask = Image.new("L", PAGE[2:])
    for tone, box in enumerate(INK, 1):
        mask.paste(tone, box)
    boxes = [INK[0], INK[1], INK[2]._replace(left=INK[1].left)]  # the third reaches round the second
    regions = [Region(box, PrintedRun("", box, 25, 10, 0)) for box in boxes]
    erasure = Erasure(PAGE, _png(mask), _png(Image.new("L", (4, 4), 255)), regions).sparing(np.asarray(mask) == 1)
    erasure.apply(page := Image.new("L", PAGE[2:]), Typesetter(), restored)
    assert [region.box for region in erasure.regions] == boxes[1:]
    assert [page.crop(box).getextrema()[0] == 0 for box in INK] == [True, *shown]
