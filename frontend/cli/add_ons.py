"""`poteza add-ons`."""

import argparse

from frontend.add_ons.catalogue import AddOn, add_on_named, catalogue
from frontend.add_ons.state import state_of
from frontend.cli.console import complain
from frontend.cli.progress import clear_progress
from frontend.config.i18n import say, tr
from frontend.config.settings import Settings
from frontend.message import Message


def _standing(add_on: AddOn) -> str:
    state = state_of(add_on)
    if not state.is_installed:
        return tr("addon|unfinished") if state.is_unfinished else tr("addon|not installed")
    words = tr("addon|installed; an update is waiting") if state.is_outdated else tr("addon|installed")
    return f"{words} ({state.release})" if state.release else words


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.action in (None, "list"):
        width = max(map(len, catalogue()))
        for one in catalogue().values():
            print(f"{one.name:{width}}  {tr(one.title)}: {_standing(one)}\n    {tr(one.gives)}\n    {say(one.terms)}")
        return 0
    from frontend.add_ons.installing import install, remove
    from frontend.cli.library import Reporter

    add_on, reporter = add_on_named(options.name), Reporter()
    try:
        if options.action == "install":
            complain(Message("{place}: {problem}", place=add_on.label, problem=add_on.terms))
            message = install(add_on, options.folder and options.folder.absolute(), reporter.listener)
        else:
            message = remove(add_on, reporter.listener)
        reporter.print(say(message))
    finally:
        clear_progress()
    return reporter.status
