#!/usr/bin/env python3
"""Makes the page's two fonts of Nerd Font symbols. It needs npm, fontTools and brotli, and is run only to update them.

The source is the output of Nerd Fonts' own patcher, run on a font with no letters. Its symbols are centred in an em, where
a terminal's cell is 0.6 em wide. So each is moved into a cell of JetBrains Mono, and only the outlines are kept.
"""

import hashlib
import io
import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

PACKAGE = "@azurity/pure-nerd-font@3.0.5"  # Nerd Fonts 3.4.0
SHA256 = "648bb40b8daded82ac1a51ab70db0fbe4c2b7b0eace7f5a87f0af7240d571cb3"
FOLDER = Path(__file__).parent / "../frontend/src/ui/theme/fonts"
# The ranges are those in faces.ts. Material Design's icons are half of the bytes, and many prompts use none.
FILES = {
    "NerdSymbols": [*range(0x23FB, 0x23FF), 0x2B58, *range(0xE000, 0xF900)],
    "NerdSymbols-material": range(0xF0001, 0xF1AF1),
}

CELL, ASCENT, DESCENT = 600, 1020, -300
# Prompts follow an icon with a space, so it may reach into the next cell, as in a patched font.
WIDEST = 900
RAISE = 30
# These touch their neighbours, with a little overlap against seams.
SEPARATORS, BARS, OVERLAP = range(0xE0B0, 0xE0D8), range(0xEE00, 0xEE06), 20


def fetch():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).iterdir())) as package:
            data = package.extractfile("package/PureNerdFont.woff2").read()
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise SystemExit(f"the font in {PACKAGE} does not have the expected checksum")
    return TTFont(io.BytesIO(data))


def stretch(low, high, new_low, new_high):
    scale = (new_high - new_low) / (high - low)
    return scale, new_low - low * scale


def placement(code, glyph):
    if code in SEPARATORS or code in BARS:
        x_scale, x = stretch(glyph.xMin, glyph.xMax, -OVERLAP, CELL + OVERLAP)
        y_scale, y = stretch(glyph.yMin, glyph.yMax, DESCENT, ASCENT) if code in SEPARATORS else (1, RAISE)
        return x_scale, 0, 0, y_scale, x, y
    width, middle = glyph.xMax - glyph.xMin, (glyph.yMin + glyph.yMax) / 2
    scale = min(1, WIDEST / width)
    left = max(0, (CELL - width) / 2)
    return scale, 0, 0, scale, left - glyph.xMin * scale, middle * (1 - scale) + RAISE


def write(source, name, codes):
    names, outlines = source.getBestCmap(), source["glyf"]
    glyphs, characters = {".notdef": TTGlyphPen(None).glyph()}, {}
    for code in codes:
        if code not in names or outlines[names[code]].numberOfContours == 0:
            continue
        glyph, pen = outlines[names[code]], TTGlyphPen(None)
        glyph.draw(TransformPen(pen, placement(code, glyph)), outlines)
        characters[code] = f"u{code:X}"
        glyphs[characters[code]] = pen.glyph()
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(characters)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({each: (CELL, getattr(glyph, "xMin", 0)) for each, glyph in glyphs.items()})
    font.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    font.setupNameTable({"familyName": "Heed Symbols", "styleName": "Regular", "copyright": "See NOTICE-nerd-symbols.txt"})
    font.setupOS2(sTypoAscender=ASCENT, sTypoDescender=DESCENT, usWinAscent=ASCENT, usWinDescent=-DESCENT, fsType=0)
    font.setupPost(keepGlyphNames=False)
    font.updateHead(created=source["head"].created, modified=source["head"].modified)
    font.font.recalcTimestamp = False
    font.font.flavor = "woff2"
    font.save(FOLDER / f"{name}.woff2")


if __name__ == "__main__":
    patched = fetch()
    for file, wanted in FILES.items():
        write(patched, file, wanted)
