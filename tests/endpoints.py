"""Every endpoint of the API, from the URL list, as `(method, route, view class)`."""

from django.urls import URLResolver, get_resolver

METHODS = ("get", "post", "put", "patch", "delete")
WITHOUT_DATA = {"api/schema", "api/docs", "^(?!api/|static/)"}


def walk(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from walk(entry.url_patterns, route)
        elif route not in WITHOUT_DATA:
            view = entry.callback.view_class
            yield from ((m, route, view) for m in METHODS if hasattr(view, m))


ENDPOINTS = list(walk(get_resolver().url_patterns))
