"""Where Lichess is, what we call ourselves there, and the addresses of its games and studies."""

import os
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import quote, urlsplit

_PAGES_WITH_EIGHT_LETTERS = ("analysis", "insights", "practice", "streamer", "training")


class Page(NamedTuple):
    id: str
    is_study: bool = False
    chapter: str = ""
    is_for_black: bool = False
    ply: int | None = None


def address() -> str:
    return (os.environ.get("POTEZA_LICHESS_URL") or "https://lichess.org").rstrip("/")


def user_agent(contact: str) -> str:
    """Lichess asks for a contact. Poteza has none of its own, so it sends the user's if they have set one."""
    contact = quote(contact.strip()[:100], safe="@:/.+ ")
    return f"Poteza/{metadata.version('poteza')}" + f" ({contact})" * bool(contact)


def find_page(text: str) -> Page | None:
    hosts = rf"(?:\w+\.)?lichess\.org|{re.escape(urlsplit(address()).netloc)}"
    found = re.fullmatch(
        rf"(?i)<?(?:https?://)?(?:{hosts})/([\w/]+)(?:\?[^#\s]*)?(?:#(\d{{1,4}})?\w*)?>?", text.strip()[:300], re.ASCII
    )
    if found is None:
        return None
    ply = int(found[2]) if found[2] else None
    if study := re.fullmatch(r"study/(\w{8})(?:/(\w{8}))?/?", found[1]):
        return Page(study[1], True, study[2] or "", ply=ply)
    game = re.fullmatch(r"(\w{8})(?:\w{4})?(?:/(white|black))?/?", found[1])
    if game is None or game[1] in _PAGES_WITH_EIGHT_LETTERS:
        return None
    return Page(game[1], is_for_black=game[2] == "black", ply=ply)
