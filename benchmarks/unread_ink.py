"""Counts the printed words of PDF files that are erased as unread ink.

    python benchmarks/unread_ink.py gazette.pdf scan.pdf --pictures erased/

A page's printed words are those of its text layer, whose places are right even where an old font makes their letters
junk. A scan has no such layer, so there a gap in a line counts as one word for each word's width that it has.
"""

import argparse
from contextlib import closing
from pathlib import Path
from statistics import median

from PIL import ImageDraw

from sewir import Anonymizer
from sewir.documents.formats.pdf import PdfFile
from sewir.documents.formats.pdf.pages import layer_and_figures
from sewir.documents.formats.pdf.pdfium import PdfPages
from sewir.documents.formats.scans.unread import _LINE
from sewir.documents.release.releaser import Releaser


def counts_of(sheet, layer):
    """Return the number of a page's printed words, and of those erased."""
    regions = [region.box for region in sheet.erasure.regions] if sheet.erasure else []
    if printed := [drawn.word.on_page for drawn in layer.words if drawn.visibility == "shown"]:
        kept = [piece.box for block in sheet.blocks for piece in pieces_of(block)]
        inside = [word for word in printed if any(2 * word.within(box).area > word.area for box in regions)]
        return len(printed), sum(2 * sum(word.within(box).area for box in kept) < word.area / 2 for word in inside)
    kept = [piece for block in sheet.blocks for piece in pieces_of(block)]
    width, size = median(piece.box.width for piece in kept), median(piece.size for piece in kept)
    erased = sum(max(round(box.width / width), 1) for box in regions if box.height <= _LINE * size)
    return len(kept) + erased, erased


def pieces_of(block):
    """Yield the boxes of the words that are kept, without the labels in square brackets."""
    start = 0
    for word in block.text.split():
        start = block.text.index(word, start) + len(word)
        if not (word.startswith("[") and word.endswith("]")):
            yield from block.line_spans(start - len(word), start)


def main():
    """Print the counts for each file."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--pictures", type=Path, help="a folder for each page that has erased regions, with outlines")
    arguments = parser.parse_args()
    reading = Releaser(Anonymizer().pipeline).read_options("the file")
    for path in arguments.files:
        with path.open("rb") as stream, path.open("rb") as second:
            file, counts = PdfFile(stream, reading), []
            sheets = list(file.sheets())
            with closing(PdfPages(second, path.name, len(sheets))) as pages:
                for index, sheet in enumerate(sheets):
                    counts.append(counts_of(sheet, layer_and_figures(pages, index, path.name)[0]))
                    if arguments.pictures and sheet.erasure and sheet.erasure.regions:
                        picture = file.picture(index, None).convert("RGB")
                        for region in sheet.erasure.regions:
                            ImageDraw.Draw(picture).rectangle(region.box, outline="red", width=4)
                        arguments.pictures.mkdir(exist_ok=True)
                        picture.save(arguments.pictures / f"{path.stem}-{index + 1}.png")
        printed, erased = map(sum, zip(*counts, strict=True))
        print(f"{path.name}: {erased:,} of {printed:,} words erased ({erased / printed:.2%})", flush=True)


if __name__ == "__main__":
    main()
