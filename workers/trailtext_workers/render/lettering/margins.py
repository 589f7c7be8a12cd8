"""The bands above and below the map, and the window that they leave for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from trailtext_workers.render.drawing.canvas import GREY, INK, WHITE, Canvas, polygon
from trailtext_workers.render.drawing.text import Face, shortened, width, wrapped, write
from trailtext_workers.render.drawing.view import SIZE, Box
from trailtext_workers.render.lettering.caption import Banner, Caption, Tone
from trailtext_workers.render.lettering.legend import LegendEntry, draw_swatch

PAD = 22
ALARM = "#b00012"

_WIDE = SIZE - 2 * PAD
_TITLE = Face(48, weight="Bold")
_STAMP = Face(36, WHITE, "Bold")
_KEY = Face(26)
_BANNER = Face(30, weight="Bold")
_TIME = Face(24)
_CREDIT = Face(18, GREY)
_TONES: dict[Tone, tuple[str, str]] = {
    "failed": (ALARM, WHITE),
    "caution": ("#ffd23f", INK),
    "plain": ("#e8ebee", INK),
}
_SMALLEST_WINDOW_PX = 480


class _Band:
    """Things to draw, laid out downwards before it is known where the band starts."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.height = 0.0
        self.steps: list[tuple[Callable[[Canvas, float], None], float]] = []

    def face(self, face: Face) -> Face:
        return replace(face, size=round(face.size * self.scale))

    def text(self, text: str, face: Face, left: float) -> None:
        """On the current baseline."""
        self.add(lambda canvas, y: write(canvas, text, face, left, y))

    def add(self, step: Callable[[Canvas, float], None], down: float = 0) -> None:
        self.steps.append((step, self.height + down))

    def block(self, box: Box, color: str) -> None:
        self.add(lambda c, y: c.block(box._replace(top=y + box.top, bottom=y + box.bottom), color))

    def draw(self, canvas: Canvas, top: float) -> None:
        canvas.block(Box(0, top, SIZE, top + math.ceil(self.height)), WHITE)
        for step, down in self.steps:
            step(canvas, top + down)


class Margins:
    def __init__(
        self,
        caption: Caption,
        legend: Sequence[LegendEntry],
        remarks: Sequence[str],
        stamp: str | None,
    ) -> None:
        self.remarks, self._stamp = remarks, stamp
        # However much there is to say, the map keeps its room: the type shrinks instead.
        for scale in (1, 0.85, 0.7, 0.55, 0.45):
            self._head, self._foot = _Band(scale), _Band(scale)
            _title(self._head, caption.title, stamp)
            self._title_px = self._head.height
            _legend(self._head, legend)
            for banner in caption.banners:
                _banner(self._head, banner)
            _footer(self._foot, caption, remarks)
            top, foot = math.ceil(self._head.height), math.ceil(self._foot.height)
            if SIZE - top - foot >= _SMALLEST_WINDOW_PX:
                break
        self.window = Box(0, min(top, SIZE - 240), SIZE, max(SIZE - foot, min(top + 200, SIZE)))

    def draw(self, canvas: Canvas) -> None:
        self._foot.draw(canvas, self.window.bottom)
        self._head.draw(canvas, 0)
        for y in (self.window.top, self.window.bottom):
            canvas.block(Box(0, y - 1, SIZE, y + 1), INK)

    def draw_title(self, canvas: Canvas, title: str) -> None:
        """Put another title, of one line, in place of the map's."""
        canvas.block(Box(0, 0, SIZE, self._title_px + 4), WHITE)
        band = _Band(1)
        _title(band, title, self._stamp, most_lines=1)
        band.draw(canvas, 0)


def _title(band: _Band, title: str, stamp: str | None, most_lines: int = 2) -> None:
    stamp_px = width(stamp, _STAMP) + 28 if stamp else 0
    room = _WIDE - stamp_px - (16 if stamp else 0)
    face = replace(
        _TITLE,
        size=max(34, min(_TITLE.size, int(room / max(1e-3, width(title, Face(1, weight="Bold")))))),
    )
    band.height += 54
    if stamp:
        band.block(Box(SIZE - PAD - stamp_px, -40, SIZE - PAD, 8), ALARM)
        band.add(lambda c, y: write(c, stamp, _STAMP, SIZE - PAD - stamp_px + 13, y), -4)
    for number, line in enumerate(wrapped(title, face, room, most_lines)):
        band.height += 40 if number else 0
        band.text(line, face, PAD)
    band.height += 8


def _legend(band: _Band, legend: Sequence[LegendEntry]) -> None:
    face, x = band.face(_KEY), math.inf
    for entry in legend:
        text = shortened(entry.text, face, _WIDE - 60)
        wide = entry.swatch_px + 9 + width(text, face)
        if x + wide > SIZE - PAD:
            x = PAD
            band.height += max(26, face.size * 1.3)
        band.add(partial(_swatch, entry, x), -face.cap_height / 2)
        band.text(text, face, x + entry.swatch_px + 9)
        x += wide + 24
    band.height += 16 if legend else 10


def _swatch(entry: LegendEntry, left: float, canvas: Canvas, y: float) -> None:
    draw_swatch(canvas, entry, left, y)


def _banner(band: _Band, banner: Banner) -> None:
    ground, ink = _TONES[banner.tone]
    face = replace(band.face(_BANNER), color=ink)
    left = PAD if banner.tone == "plain" else PAD + face.size * 1.5
    lines = wrapped(banner.text, face, SIZE - PAD - left, 2)
    band.block(Box(0, 0, SIZE, face.size * (1.15 * len(lines) + 0.4)), ground)
    for number, line in enumerate(lines):
        band.height += face.size * 1.15
        if banner.tone != "plain" and not number:
            band.add(partial(_warning_sign, face, ground))
        band.text(line, face, left)
    band.height += face.size * 0.4


def _warning_sign(face: Face, ground: str, canvas: Canvas, baseline: float) -> None:
    side, bottom = face.size * 1.15, baseline + face.size * 0.12
    corners = [(PAD, bottom), (PAD + side, bottom), (PAD + side / 2, bottom - face.size)]
    canvas.fill(polygon(corners), face.color)
    mark = Face(round(face.size * 0.8), ground, "Bold")
    write(canvas, "!", mark, PAD + side / 2 - width("!", mark) * 0.62, baseline)


def _footer(band: _Band, caption: Caption, remarks: Sequence[str]) -> None:
    face = band.face(_TIME)
    bold, x = replace(face, weight="Bold"), math.inf
    band.height += 5
    for names, time in [*caption.times, *((remark, "") for remark in remarks)]:
        name = shortened(names + (":" if time else ""), bold, _WIDE * (0.5 if time else 1))
        indent = width(name, bold) + 8
        if x + indent + width(time, face) > SIZE - PAD:
            x = PAD
            band.height += face.size * 1.2
        band.text(name, bold, x)
        for number, line in enumerate(wrapped(time, face, _WIDE - indent, 2) if time else []):
            band.height += face.size * 1.2 if number else 0
            band.text(line, face, x + indent)
        x += indent + width(time, face) + 26
    for line in wrapped(" · ".join(caption.credits), _CREDIT, _WIDE, 3):
        band.height += 24
        band.text(line, _CREDIT, PAD)
    band.height += 11
