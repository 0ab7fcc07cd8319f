"""A running job's progress, with a button that cancels it."""

from PyQt6.QtWidgets import QProgressBar, QWidget

from frontend.config.i18n import say
from frontend.jobs.job import Job
from frontend.ui.controls import ElidedLabel, flat_button, row

_STEPS = 1000


class JobBar(QWidget):
    """It goes when its job ends."""

    def __init__(self, job: Job, can_cancel: bool = True) -> None:
        super().__init__()
        self._job = job
        self._text, self._bar = ElidedLabel(), QProgressBar()
        self._bar.setTextVisible(False)
        layout = row(self._text, self._bar, *[flat_button("Cancel", job.cancel)] * can_cancel, spacing=10)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        job.progressed.connect(self._refresh)
        job.ended.connect(self.hide)
        job.ended.connect(self.deleteLater)
        self._refresh()

    def _refresh(self) -> None:
        text, share = self._job.progress
        self._text.setText(say(text))
        self._bar.setRange(0, 0 if share is None else _STEPS)
        self._bar.setValue(round((share or 0) * _STEPS))
