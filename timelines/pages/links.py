"""Addresses that take no argument, worked out once: `{% url %}` is slow for a feed page."""

from functools import cache

from django.urls import reverse


class Links:
    def __getitem__(self, name: str) -> str:
        return _address_of(name)


_address_of = cache(reverse)
LINKS = Links()
