"""A line chart as SVG, in middle tones that read on a light page and on a dark one."""

import math
from html import escape

WIDTH, HEIGHT = 640, 300
LEFT, RIGHT, TOP, BOTTOM = 44, 610, 52, 248  # the edges of the plot
MOST_RULES = 6
INK, LINE = "#777f89", "#2f81f7"


def line_chart(points: dict[int, float], title: str, x_title: str) -> str:
    """`points` go from left to right, and the first is at zero."""
    low, high = math.ceil(min(points.values())) - 1, math.floor(max(points.values())) + 1
    step = math.ceil((high - low) / MOST_RULES)
    rules = range(low, high + step, step)

    def height(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (rules[-1] - low), 1)

    parts = [_text(LEFT, 24, title, 'text-anchor="start" font-size="15" font-weight="600"')]
    for level in rules:
        parts.append(f'<path d="M{LEFT} {height(level)}H{RIGHT}" stroke="{INK}" opacity=".25"/>')
        parts.append(_text(LEFT - 14, height(level) + 4, level, 'text-anchor="end"'))
    corners = []
    for count, value in points.items():
        x, y = round(LEFT + (RIGHT - LEFT) * count / max(points), 1), height(value)
        corners.append(f"{x},{y}")
        parts.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{LINE}"/>')
        parts.append(_text(x + 12, y - 10, f"{value:.2f}", f'fill="{LINE}" font-weight="600"'))
        parts.append(_text(x, BOTTOM + 20, count))
    line = " ".join(corners)
    parts.append(f'<polyline points="{line}" fill="none" stroke="{LINE}" stroke-width="2"/>')
    parts.append(_text((LEFT + RIGHT) / 2, BOTTOM + 42, x_title))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" role="img" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="system-ui, sans-serif" font-size="12" '
        f'text-anchor="middle" fill="{INK}">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])


def _text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(str(words))}</text>'
