"""The paper's Figures 1 to 4 from a sweep over `top`, as one self-contained SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import polars as pl

from lexibuild.errors import InputError

# Okabe and Ito's colours, which people with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_WIDTH, _HEIGHT = 480, 320  # of a panel
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 455, 40, 270  # its plot area
_LEGEND_LINE = 20

_Line = list[tuple[float, float]]


@dataclass(frozen=True)
class _Panel:
    title: str
    column: str
    low: float = 0  # the values of `top` that it shows
    high: float = 100
    logarithmic: bool = False


_PANELS = (
    _Panel("Accuracy (%), up to 10% of the terms", "accuracy", high=10),
    _Panel("Accuracy (%), from 10% of the terms", "accuracy", low=10),
    _Panel("Training reviews left empty (%)", "empty_train", logarithmic=True),
    _Panel("Test reviews left empty (%)", "empty_test", logarithmic=True),
)


def check_drawable(grid: Mapping[str, Sequence[str]]) -> None:
    if "top" not in grid:
        raise InputError(
            "The curves are drawn over the share of terms kept. Add, say, --grid top=1:10:1,20:100:10."
        )
    if math.prod(len(values) for name, values in grid.items() if name != "top") > len(_COLOURS):
        raise InputError(f"At most {len(_COLOURS)} curves can be drawn. Vary fewer settings besides top.")


def draw_curves(results: pl.DataFrame, grid: Mapping[str, Sequence[str]]) -> str:
    """One curve for each combination of the settings other than `top`."""
    check_drawable(grid)
    curves: dict[str, list[dict[str, float]]] = {}
    for row in results.drop_nulls("accuracy").cast({"top": pl.Float64}).sort("top").iter_rows(named=True):
        curves.setdefault(", ".join(f"{name}={row[name]}" for name in grid if name != "top"), []).append(row)
    names = sorted(curves)
    parts = []
    for place, panel in enumerate(_PANELS):
        lines = [
            [
                (row["top"], 100 * row[panel.column])
                for row in curves[name]
                if panel.low <= row["top"] <= panel.high
            ]
            for name in names
        ]
        parts += [
            f'<g transform="translate({place % 2 * _WIDTH},{place // 2 * _HEIGHT})">',
            *_draw(panel, lines),
            "</g>",
        ]
    for place, name in enumerate(filter(None, names)):
        y = 2 * _HEIGHT + _LEGEND_LINE * (place + 0.5)
        parts += [
            _segment(_LEFT, y, _LEFT + 24, y, _COLOURS[place], 3),
            _text(_LEFT + 32, y + 4, name, "start"),
        ]
    width, height = 2 * _WIDTH, 2 * _HEIGHT + _LEGEND_LINE * (len(names) + 1)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">'
        f'<title>Term selection</title><rect width="{width}" height="{height}" fill="white"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def _draw(panel: _Panel, lines: list[_Line]) -> Iterator[str]:
    middle = (_LEFT + _RIGHT) / 2
    yield f'<text x="{_LEFT}" y="{_TOP - 14}" font-size="14" font-weight="bold">{panel.title}</text>'
    points = [point for line in lines for point in line]
    if not points:
        yield _text(middle, (_TOP + _BOTTOM) / 2, "The sweep has no values of top here.")
        return
    xs, ys = zip(*points, strict=True)
    x_ticks = _powers_of_ten(min(xs)) if panel.logarithmic else _ticks(min(xs), max(xs))
    y_ticks = _ticks(min(ys), max(ys))

    def across(value: float) -> float:
        x, first, last = (math.log(v) if panel.logarithmic else v for v in (value, x_ticks[0], x_ticks[-1]))
        return _LEFT + (_RIGHT - _LEFT) * (x - first) / (last - first)

    def up(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (value - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])

    for tick in y_ticks:
        yield _segment(_LEFT, up(tick), _RIGHT, up(tick), "#dddddd")
        yield _text(_LEFT - 8, up(tick) + 4, f"{tick:g}", "end")
    for tick in x_ticks:
        yield _segment(across(tick), _BOTTOM, across(tick), _BOTTOM + 5, "#999999")
        yield _text(across(tick), _BOTTOM + 18, f"{tick:g}")
    yield _text(middle, _BOTTOM + 36, "terms kept (%)")
    for line, colour in zip(lines, _COLOURS, strict=False):
        path = " ".join(f"{across(x):.1f},{up(y):.1f}" for x, y in line)
        yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
        for x, y in line:
            hint = f"<title>top {x:g}%: {y:.2f}%</title>"
            yield f'<circle cx="{across(x):.1f}" cy="{up(y):.1f}" r="2.2" fill="{colour}">{hint}</circle>'


def _powers_of_ten(low: float) -> list[float]:
    return [10.0**power for power in range(min(math.floor(math.log10(low)), 1), 3)]


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    span = high - low if high - low > 1e-6 else 1
    power = 10 ** math.floor(math.log10(span / 6))
    step = next(size * power for size in (1, 2, 5, 10) if span / (size * power) <= 6)
    first = math.floor(low / step)
    return [number * step for number in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _segment(x1: float, y1: float, x2: float, y2: float, colour: str, width: int = 1) -> str:
    ends = f'x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
