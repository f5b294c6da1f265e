import re
from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from feedsite.errors import Refusal
from graph.people import Person
from timelines.pages import cards, pictures, text

_LABELS = {
    "content": "text",
    "media_urls": "picture field",
    "avatar_url": "picture field",
    "q": "search",
}

_rendered = cache(render_to_string)

register = template.Library()
register.filter("as_html", text.as_html)
register.filter("short_count", cards.short_count)
register.filter("hue", pictures.hue_of)


@register.filter
def avatar(person: Person) -> SafeString:
    return pictures.avatar(person.handle, person.display_name, person.avatar_url)


@register.simple_tag
def fixed_part(template_name: str) -> SafeString:
    """Includes a template that has no variables, and so is rendered once."""
    return _rendered(template_name)


@register.filter
def for_people(refusal: Refusal) -> str:
    """Its message, with the API's name for the field put as a form labels it."""
    field = refusal.field or ""
    label = _LABELS.get(field, field.replace("_", " "))
    return (
        re.sub(rf"^{re.escape(field)}\b", f"The {label}", refusal.message)
        if field
        else refusal.message
    )
