"""Whether a text holds a phrase as whole words, in any letter case and any script."""

import unicodedata
from collections.abc import Iterable

import regex

# Invisible characters would otherwise hide a word from the filter.
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Scripts that are written without spaces have no word edges to look for.
_WORD = regex.compile(
    r"([\w--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}]]++)",
    regex.VERSION1,
)


def fold(text: str) -> str:
    """The form in which texts and phrases are compared."""
    return " ".join(_fold_letters(text).split())


def holds_any(text: str, folded_phrases: Iterable[str]) -> bool:
    letters = _fold_letters(text)
    if possible := [phrase for phrase in folded_phrases if phrase.partition(" ")[0] in letters]:
        marked = _mark_edges(fold(text))
        return any(_mark_edges(phrase) in marked for phrase in possible)
    return False


def _fold_letters(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    # Turkish pairs its dotted and dotless i with other capitals than English does.
    text = text.replace("i\N{COMBINING DOT ABOVE}", "i").replace(
        "\N{LATIN SMALL LETTER DOTLESS I}", "i"
    )
    return _INVISIBLE.sub("", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def _mark_edges(folded: str) -> str:
    """With both ends of each word marked, a plain search finds only whole words."""
    return "\0".join(_WORD.split(folded))
