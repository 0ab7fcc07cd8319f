"""Choosing the encoding of a file whose letters do not tell it."""

from pathlib import Path

from PyQt6.QtWidgets import QComboBox, QWidget

from frontend.config.i18n import tr
from frontend.message import excerpt
from frontend.ui.controls import add_row, combo_box, label, plain_label
from frontend.ui.dialog import Dialog, form

_ENCODINGS = (
    "utf-8", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257", "iso8859-2", "cp437", "cp850", "cp852",
    "mac-roman", "utf-16", "cp932", "euc_jp", "gb18030",
)  # fmt: skip
_SAMPLE_LINES = 4
_SAMPLE_WIDTH = 48


def encoding_box(chosen: str | None = None, may_guess: bool = True) -> QComboBox:
    """Returns a list of encodings. Its current data is `None` while the encoding is left to be guessed."""
    box = combo_box([(tr("Guess"), None)] * may_guess + [(name, name) for name in _ENCODINGS], chosen)
    box.setAccessibleName(tr("Encoding"))
    return box


class EncodingDialog(Dialog):
    """Asks for a file's encoding, and shows a few of its doubtful lines as the chosen one reads them."""

    def __init__(self, parent: QWidget | None, path: Path, sample: bytes) -> None:
        super().__init__(parent, tr("Encoding"), tr("Open"))
        self._lines = sample.splitlines()[:_SAMPLE_LINES]
        self.encoding = encoding_box(may_guess=False)
        self.encoding.setPlaceholderText(tr("Choose…"))
        self.encoding.setCurrentIndex(-1)
        self.encoding.currentIndexChanged.connect(self._show_sample)
        self.sample = plain_label()
        self.sample.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * _SAMPLE_WIDTH)
        fields = form()
        add_row(fields, "Encoding", self.encoding)
        add_row(fields, "Text", self.sample)
        question = label("This file's encoding cannot be recognised. Choose the one in which its text looks right.")
        question.setWordWrap(True)
        self.fill(plain_label(excerpt(path.name), role="strong"), question, fields, fits_contents=True)
        self._show_sample()

    def _show_sample(self) -> None:
        chosen = self.encoding.currentData()
        self.confirm.setEnabled(chosen is not None)
        lines = (excerpt(line.decode(chosen or "ascii", "replace"), _SAMPLE_WIDTH) for line in self._lines)
        self.sample.setText("\n".join(lines))
