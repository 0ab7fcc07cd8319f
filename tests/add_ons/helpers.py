"""Stand-in files of add-ons, and short ways to install them."""

import random

import pytest

from frontend.add_ons import installing
from frontend.add_ons.catalogue import catalogue
from frontend.add_ons.state import state_of
from frontend.config.add_on_folders import add_on_folder
from frontend.library.listener import Listener
from frontend.message import PotezaError


def table(seed, suffix=".rtbw", blocks=10_000):
    """Returns bytes that pass for a Syzygy table."""
    magic = bytes.fromhex("71e8235d" if suffix == ".rtbw" else "d7660ca5")
    return magic + random.Random(seed).randbytes(64 * blocks + 12)


def install(name, folder=None, **listening):
    return str(installing.install(catalogue()[name], folder, Listener(**listening)))


def remove(name):
    return str(installing.remove(catalogue()[name], Listener()))


def refusal(name, folder=None):
    """Returns the message of an install that fails, which must leave the installed files as they were."""
    before = files_of(name)
    with pytest.raises(PotezaError) as caught:
        install(name, folder)
    assert files_of(name) == before
    return str(caught.value)


def state(name):
    return state_of(catalogue()[name])


def files_of(name):
    folder = add_on_folder(name)
    return folder and {path.name: path.read_bytes() for path in folder.iterdir()}


def laid(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder
