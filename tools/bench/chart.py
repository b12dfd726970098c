"""A line chart as SVG, in middle tones that read on a light page and on a dark one."""

import math
from collections.abc import Iterator, Mapping
from html import escape
from itertools import count

WIDTH, HEIGHT = 640, 300
LEFT, RIGHT, TOP, BOTTOM = 44, 610, 62, 248  # the edges of the plot
MOST_RULES = 6
LETTER = 7  # about how wide one is
INK, TONES = "#777f89", ("#2f81f7", "#d9700a", "#2da44e")


def line_chart(lines: Mapping[str, Mapping[int, float]], title: str, x_title: str) -> str:
    """Each line's points go from left to right."""
    values = [value for points in lines.values() for value in points.values()]
    ticks = sorted({x for points in lines.values() for x in points})
    low, high = max(math.ceil(min(values)) - 1, 0), math.ceil(max(values))
    step = next(each for each in _round_numbers() if each * MOST_RULES >= high - low)
    low -= low % step
    rules = range(low, max(high, low + 1) + step, step)

    def height(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (rules[-1] - low), 1)

    def across(x: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / (ticks[-1] or 1), 1)

    parts = [_text(LEFT, 22, title, 'text-anchor="start" font-size="15" font-weight="600"')]
    for level in rules:
        parts.append(f'<path d="M{LEFT} {height(level)}H{RIGHT}" stroke="{INK}" opacity=".25"/>')
        parts.append(_text(LEFT - 14, height(level) + 4, level, 'text-anchor="end"'))
    parts += (_text(across(x), BOTTOM + 20, x) for x in ticks)
    legend = LEFT
    for (name, points), tone in zip(lines.items(), TONES, strict=False):
        corners = [(across(x), height(value)) for x, value in points.items()]
        path = " ".join(f"{x},{y}" for x, y in corners)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{tone}" stroke-width="2"/>')
        parts += (f'<circle cx="{x}" cy="{y}" r="3" fill="{tone}"/>' for x, y in corners)
        parts.append(
            _text(legend, 44, name, f'text-anchor="start" fill="{tone}" font-weight="600"')
        )
        legend += LETTER * len(name) + 24
    parts.append(_text((LEFT + RIGHT) / 2, BOTTOM + 42, x_title))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" role="img" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="system-ui, sans-serif" font-size="12" '
        f'text-anchor="middle" fill="{INK}">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def _text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(str(words))}</text>'
