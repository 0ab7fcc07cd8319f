"""The manual sends its reader only along menus that exist."""

import re

from frontend.config.paths import shipped


def paths_in(menu, above=""):
    for action in menu.actions():
        path = above + action.text().replace("&", "").rstrip("…")
        yield from paths_in(action.menu(), f"{path} → ") if action.menu() else ()
        yield path


def test_each_path_through_the_menus_is_there(app):
    paths = tuple(path for path in paths_in(app.window.menuBar()) if " → " in path and not path.endswith(" → "))
    text = " ".join(" ".join(page.read_text("utf-8").split()) for page in shipped("docs").glob("*.md"))
    named = re.findall(r"\b(?:Game|Edit|View|Engines|Help) → [^*|,.(]+", text)
    assert named and [one for one in named if one.strip(" …") not in paths] == []
