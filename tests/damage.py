"""What can happen to a stored file. Each function takes the file, a seeded generator and an older copy's bytes."""


def flip(path, random, older):
    data = bytearray(path.read_bytes())
    # Most of a small SQLite file is empty, so a bit is chosen among the bytes that are in use.
    place = random.choice([place for place, byte in enumerate(data) if byte] or [None])
    if place is not None:
        data[place] ^= 1 << random.randrange(8)
        path.write_bytes(data)


def truncate(path, random, older):
    data = path.read_bytes()
    path.write_bytes(data[: random.randrange(len(data) or 1)])


def empty(path, random, older):
    path.write_bytes(b"")


def delete(path, random, older):
    path.unlink()


def swap_in_older(path, random, older):
    if older is not None:
        path.write_bytes(older)


DAMAGES = (flip, truncate, empty, delete, swap_in_older)
