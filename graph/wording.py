"""Whether a text holds a phrase as whole words, in any letter case and any script."""

import unicodedata

import regex

# Invisible characters would otherwise hide a word from the filter.
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Scripts that are written without spaces have no word edges to look for.
_SPACED_LETTER = regex.compile(
    r"[\w--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}]]",
    regex.VERSION1,
)


def fold(text: str) -> str:
    """The form in which texts and phrases are compared."""
    if text.isascii():
        return " ".join(text.lower().split())
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    # Turkish pairs its dotted and dotless i with other capitals than English does.
    text = text.replace("i\N{COMBINING DOT ABOVE}", "i").replace(
        "\N{LATIN SMALL LETTER DOTLESS I}", "i"
    )
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(_INVISIBLE.sub("", text).split())


def holds_phrase(folded_text: str, folded_phrase: str) -> bool:
    start = folded_text.find(folded_phrase)
    while start >= 0:
        if _is_edge(folded_text, start) and _is_edge(folded_text, start + len(folded_phrase)):
            return True
        start = folded_text.find(folded_phrase, start + 1)
    return False


def _is_edge(text: str, at: int) -> bool:
    return not (at and _SPACED_LETTER.match(text, at - 1) and _SPACED_LETTER.match(text, at))
