"""The add-ons as one window handles them. Work goes on here, whichever page or dialog began it."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.add_ons.catalogue import AddOn, catalogue
from frontend.add_ons.state import state_of
from frontend.add_ons.tasks import InstallAddOn, RemoveAddOn
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.jobs.job import Job
from frontend.message import Message
from frontend.ui.notices import Notice, Notices
from frontend.ui.services.library import LibraryService

_SETTING_OF_KIND = {"openings": keys.OPENINGS, "tables": keys.SYZYGY}


class AddOnService(QObject):
    changed = pyqtSignal(str)
    """Emitted with an add-on's name when work on it has begun or ended, or when another process has changed it."""
    progressed = pyqtSignal(str)
    """Emitted with an add-on's name when its job's progress has changed."""
    contents_changed = pyqtSignal(str)
    """Emitted with an add-on's name when there may be more or less of it to use."""

    def __init__(
        self,
        parent: QObject,
        settings: Settings,
        notices: Notices,
        library: Callable[[], LibraryService],
    ) -> None:
        """The library's workers do the work, so `library` is not called before there is some."""
        super().__init__(parent)
        self._settings, self._notices, self._library = settings, notices, library
        self.jobs: dict[str, Job] = {}
        self.removing: set[str] = set()
        """The jobs of these add-ons remove them."""
        self.outcomes: dict[str, Notice] = {}
        """How the last job of each add-on has ended, unless it was cancelled."""

    def install(self, add_on: AddOn, done: Callable[[], object] = lambda: None) -> None:
        """It also updates an add-on, and goes on with an install that was cut off."""
        self._start(add_on, InstallAddOn(add_on.name), done)

    def remove(self, add_on: AddOn) -> None:
        self._start(add_on, RemoveAddOn(add_on.name), lambda: None)

    def cancel(self, add_on: AddOn) -> None:
        if job := self.jobs.get(add_on.name):
            job.cancel()

    def decline(self, add_on: AddOn) -> None:
        self._settings.revise(keys.DECLINED_ADD_ONS, lambda names: sorted({*names, add_on.name}))
        self.changed.emit(add_on.name)

    def is_declined(self, add_on: AddOn) -> bool:
        return add_on.name in self._settings[keys.DECLINED_ADD_ONS]

    def problem_of(self, add_on: AddOn) -> Message | None:
        """Returns why the add-on's last job has failed."""
        outcome = self.outcomes.get(add_on.name)
        return outcome.messages[0] if outcome and outcome.is_problem else None

    def choose_pieces(self, add_on: AddOn) -> None:
        self._settings[keys.OF_FAMILY[add_on.family].pieces] = add_on.name

    def are_chosen(self, add_on: AddOn) -> bool:
        return self._settings[keys.OF_FAMILY[add_on.family].pieces] == add_on.name

    def withdraw_notice(self, add_on: AddOn) -> None:
        """Takes back the notice of how a job has ended, because the user sees that in another place."""
        self._notices.clear(f"add-on {add_on.name}")

    def take_effect(self, name: str) -> None:
        """Makes the window use the add-on as it is on the disk now."""
        if (add_on := catalogue().get(name)) is None:
            return
        if add_on.kind == "pieces":
            self._settings.announce({keys.OF_FAMILY[add_on.family].pieces})
        elif setting := _SETTING_OF_KIND.get(add_on.kind):
            self._settings.announce({setting})
        else:
            self._settings.announce(set())  # Views then ask again which engine or model there is.
        self.contents_changed.emit(name)
        self.changed.emit(name)

    def _start(self, add_on: AddOn, task: InstallAddOn | RemoveAddOn, done: Callable[[], object]) -> None:
        name, library = add_on.name, self._library()
        if name in self.jobs:
            return
        self.outcomes.pop(name, None)
        self.withdraw_notice(add_on)

        def succeed(report: Message) -> None:
            self.outcomes[name] = Notice([report, *job.problems, *job.remarks], is_problem=False)
            done()

        # A job that names its place does not make the library's lists and the explorer ask again.
        self.jobs[name] = job = library.start(task, succeed, None if add_on.kind == "games" else library.where)
        if isinstance(task, RemoveAddOn):
            self.removing.add(name)
        job.progressed.connect(lambda: self.progressed.emit(name))
        job.committed.connect(lambda: self.contents_changed.emit(name))
        job.ended.connect(partial(self._end, add_on, job))
        self.changed.emit(name)
        if not job.is_running:  # Its process could not even be started.
            self._end(add_on, job)

    def _end(self, add_on: AddOn, job: Job) -> None:
        name = add_on.name
        del self.jobs[name]
        self.removing.discard(name)
        if name not in self.outcomes and job.problems:
            self.outcomes[name] = Notice(job.problems, is_problem=True)
        if outcome := self.outcomes.get(name):
            self._notices.add(f"add-on {name}", outcome)
        if add_on.kind == "pieces" and self.are_chosen(add_on) and not state_of(add_on).is_installed:
            self._settings[keys.OF_FAMILY[add_on.family].pieces] = ""
        self.take_effect(name)
