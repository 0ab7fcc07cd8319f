"""Damages a database in seeded ways, and holds its reader to clear messages, little time and little memory."""

import os
import random
import time
import tracemalloc

from frontend.message import PotezaError
from frontend.rules.files import open_source

SEEDS = int(os.environ.get("SEEDS", "40"))
_EXTREMES = (b"\0", b"\xff", b"\xff\xff", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\x80\0\0\0", b"\0\0\0\0")


def mutated(data, chance):
    """Flips bits, overwrites, cuts, repeats or removes bytes. Headers get more than their share."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 5, 20))):
        if not data:
            break
        at, kind = chance.randrange(min(len(data), chance.choice((64, 512, len(data), len(data))))), chance.random()
        if kind < 0.35:
            data[at] ^= 1 << chance.randrange(8)
        elif kind < 0.85:
            new = chance.choice(_EXTREMES) if kind < 0.6 else chance.randbytes(chance.choice((1, 1, 2, 8)))
            data[at : at + len(new)] = new
        elif kind < 0.9:
            del data[at:]
        elif kind < 0.95:
            del data[at : at + chance.randint(1, 16)]
        else:
            data[at:at] = data[at : at + chance.randint(1, 16)] * chance.randint(1, 300)
    return bytes(data)


def read_everything(path):
    """Reads a database in each way that Poteza does. Only opening it may fail, and only with a message."""
    try:
        source = open_source(path, "cp1252")
    except PotezaError as error:
        assert str(error.message)
        return
    for entry, data in source.spans():
        source.tags_of(entry, data)
        source.quick_pgn(entry)
        reading = source.read_span(entry, data)
        assert reading.game or reading.damage
        assert all(str(problem) for _, problem in reading.damage)
        if reading.damage:
            assert source.text_of(entry, data)
    assert all(map(str, (*source.problems(), *source.omissions())))
    try:
        list(source.database.sample())
    except PotezaError as error:
        assert str(error.message)


def fuzz(main, folder, seeds=SEEDS, suffixes=None, seconds=10, megabytes=64):
    """Copies the small database whose main file is `main` into `folder`, with one file damaged for each seed.

    `suffixes` limits the files that are damaged. The caps hold for each seed, and count the processor's time.
    """
    whole = {one.name: one.read_bytes() for one in sorted(main.parent.glob(f"{main.stem}.*"))}
    names = [name for name in whole if not suffixes or name.lower().endswith(tuple(suffixes))]
    folder.mkdir(exist_ok=True)
    read_everything(main)  # Whatever is loaded on first use does not count towards the caps.
    for seed in range(seeds):
        chance = random.Random(seed)
        victim = chance.choice(names)
        for name, data in whole.items():
            (folder / name).write_bytes(mutated(data, chance) if name == victim else data)
        began = time.process_time()
        tracemalloc.start()
        try:
            read_everything(folder / main.name)
            peak = tracemalloc.get_traced_memory()[1]
        except Exception as error:
            error.add_note(f"Seed {seed} damaged {victim}.")
            raise
        finally:
            tracemalloc.stop()
        assert peak < megabytes << 20, f"Seed {seed} damaged {victim}, and reading took {peak >> 20} MB."
        assert time.process_time() - began < seconds, f"Seed {seed} damaged {victim}, and reading took too long."
