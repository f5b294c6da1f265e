"""Draws the run's side-by-side comparisons as one SVG."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

OURS = "Feedsite"
WIDTH, LABEL_WIDTH, BAR_WIDTH, LINE = 720, 270, 430, 24

_comparisons: dict[str, Mapping[str, float]] = {}


def add_to_chart(title: str, rates: Mapping[str, float]) -> None:
    _comparisons[title] = rates


def draw_chart(path: Path) -> None:
    """Each comparison has its own scale, on which the longest bar fills the width."""
    shapes, y = [], 0
    for title, rates in _comparisons.items():
        y += LINE + 10
        shapes.append(f'<text x="10" y="{y}" font-weight="bold">{escape(title)}</text>')
        for name, rate in sorted(rates.items(), key=lambda item: -item[1]):
            y += LINE
            width = BAR_WIDTH * rate / max(rates.values())
            colour = "#2563eb" if name == OURS else "#94a3b8"
            shapes += [
                f'<text x="{LABEL_WIDTH - 10}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABEL_WIDTH}" y="{y - 14}" width="{width:.0f}" height="18"'
                f' fill="{colour}"/>',
            ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + LINE}"'
        ' font-family="sans-serif" font-size="14" fill="#0f172a">'
    )
    background = '<rect width="100%" height="100%" fill="white"/>'
    path.write_text("\n".join([head, background, *shapes, "</svg>\n"]), encoding="utf-8")
