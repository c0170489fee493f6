"""A grid of bar charts as SVG, readable on a light or a dark page."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

COLUMNS, WIDTH, HEIGHT = 3, 300, 165
LABEL, BAR, ROW = 68, 150, 20
STYLE = """<style>
text { font: 12px system-ui, sans-serif; fill: #1f2328 } .title, .ours text { font-weight: 600 }
rect { fill: #afb8c1 } .ours rect { fill: #0969da } .page { fill: #fff }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } rect { fill: #57606a } .ours rect { fill: #4493f8 } .page { fill: #0d1117 }
}
</style>"""


def draw(panels: dict[str, dict[str, float]], ours: str, number: Callable[[float], str]) -> str:
    """Each panel has a linear scale of its own, from zero."""
    size = f"{COLUMNS * WIDTH} {-(-len(panels) // COLUMNS) * HEIGHT}"
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" role="img">', STYLE]
    lines.append('<rect class="page" width="100%" height="100%"/>')
    for place, (title, bars) in enumerate(panels.items()):
        lines.append(f'<g transform="translate({place % COLUMNS * WIDTH + 12} {place // COLUMNS * HEIGHT + 24})">')
        lines.append(f'<text class="title">{escape(title)}</text>')
        for row, (name, value) in enumerate(bars.items()):
            length, kind = max(1.0, value / max(bars.values()) * BAR), "ours" if name == ours else "peer"
            lines.append(
                f'<g class="{kind}" transform="translate(0 {(row + 1) * ROW + 2})"><text>{escape(name)}</text>'
                f'<rect x="{LABEL}" y="-11" width="{length:.1f}" height="14"/>'
                f'<text x="{LABEL + length + 5:.1f}">{number(value)}</text></g>'
            )
        lines.append("</g>")
    return "\n".join([*lines, "</svg>\n"])
