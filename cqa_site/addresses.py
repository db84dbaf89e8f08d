"""Addresses of pages and static files, remembered because a page asks for dozens."""

from functools import lru_cache

from django.contrib.staticfiles.storage import StaticFilesStorage
from django.urls import get_script_prefix, reverse


def address(name: str, *arguments: object) -> str:
    return _address(get_script_prefix(), name, *arguments)


@lru_cache(maxsize=10_000)
def _address(_prefix: str, name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


class StaticFiles(StaticFilesStorage):
    url = lru_cache(StaticFilesStorage.url)
