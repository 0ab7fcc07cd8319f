"""Arrows and circles as they are kept in a move's notes: `[%cal Ge2e4]` and `[%csl Rd4]`."""

from frontend.drawing.scene import Shape
from frontend.game.notes import Notes
from frontend.game.rules import Grid


def shapes_in(notes: Notes, grid: Grid) -> list[Shape]:
    shapes = []
    for command in ("cal", "csl"):
        for entry in (notes.command(command) or "").replace(",", " ").split():
            origin, target = grid.square(entry[1:3]), grid.square(entry[-2:])
            if origin and target:
                shapes.append(Shape(origin, target, entry[0]))
    return shapes


def with_toggled(notes: Notes, grid: Grid, shape: Shape) -> Notes:
    """Adds a shape. If it is there already, removes it if the colour is the same, and otherwise recolours it."""
    is_circle = shape.origin == shape.target
    command = "csl" if is_circle else "cal"
    place = grid.name(shape.origin) + ("" if is_circle else grid.name(shape.target))
    entries = (notes.command(command) or "").replace(",", " ").split()
    kept = [entry for entry in entries if entry[1:] != place]
    added = [] if shape.colour + place in entries else [shape.colour + place]
    return notes.with_command(command, ",".join(kept + added) or None)
