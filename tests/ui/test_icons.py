"""The window's own icons."""

from frontend.ui import style


def test_an_icon_without_room_prints_no_warning(qapp, qtlog):
    assert style.icon("close").pixmap(5, 0).isNull() and not qtlog.records
