"""Lets the worker give up a query that the user has moved on from."""

import threading

wanted = threading.Event()


class InterruptedQueryError(Exception):
    pass


def check() -> None:
    """Long loops call this."""
    if wanted.is_set():
        raise InterruptedQueryError
