"""Templates that are too many to a page to render one by one.

A stencil is rendered once for each shape, with blanks, and each use only fills those in. So its
template may branch on the shape's fields, and may print a blank but not filter or test it.
"""

import re
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

# Letters alone, so that a blank passes unchanged through escaping and `{% url %}`.
_BLANK = re.compile(r"BLANK(\w+?)BLANK")


class Stencil:
    def __init__(self, template: str) -> None:
        self._template = template
        self._cut: dict[NamedTuple, tuple[list[str], list[str]]] = {}

    def fill(self, shape: NamedTuple, **texts: str) -> SafeString:
        """Escapes every text that is not marked safe."""
        pieces, names = self._cut.get(shape) or self._cut_for(shape, texts)
        filled = {
            name: text if type(text) is SafeString or text.isidentifier() else escape(text)
            for name, text in texts.items()
        }
        pieces = pieces.copy()
        pieces[1::2] = map(filled.__getitem__, names)
        return SafeString("".join(pieces))

    def _cut_for(self, shape: NamedTuple, names: Iterable[str]) -> tuple[list[str], list[str]]:
        blanks = {name: f"BLANK{name}BLANK" for name in names}
        html = render_to_string(self._template, {**shape._asdict(), **blanks})
        pieces = _BLANK.split(re.sub(r"\s*\n\s*", "\n", html))
        self._cut[shape] = cut = pieces, pieces[1::2]
        return cut
