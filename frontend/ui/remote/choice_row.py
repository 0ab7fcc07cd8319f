"""What a remote game offers just now besides the usual commands, as a line of links below the notation."""

from functools import partial

from PyQt6.QtWidgets import QToolButton, QWidget

from frontend.message import Message, mark
from frontend.play.driver import Choice
from frontend.remote.link import Remote, remote_of
from frontend.ui.controls import flat_button, row
from frontend.ui.game_page.side_column import SideColumn
from frontend.ui.tab_model import TabModel

_FOR_WATCHERS = Message("A link for watchers has been copied. It leads to neither a seat nor the chat.")


class ChoiceRow(QWidget):
    def __init__(self, model: TabModel, side: SideColumn) -> None:
        super().__init__()
        self._model = model
        self._buttons: dict[str, QToolButton] = {}
        self._layout = row(None, None, spacing=2)
        self.setLayout(self._layout)
        self.setMinimumWidth(1)
        side.add_control(self)
        model.changed.connect(self._refresh)
        self._refresh()

    def _choices(self) -> list[Choice]:
        """A guest who is away may need the invitation again. Otherwise the link on offer is the one for watchers."""
        from frontend.ui.remote.link_card import copy_link

        remote = remote_of(self._model.driver) or Remote()
        choices = list(remote.choices)
        if (invitation := remote.invitation) and not remote.is_waiting_for_guest:
            if len(choices) < 2:
                choices.append(
                    (mark("Invite watchers"), partial(copy_link, self._model, invitation.for_watchers, _FOR_WATCHERS))
                )
            else:
                choices.append(
                    (mark("Copy the link"), partial(copy_link, self._model, invitation.links[invitation.chosen]))
                )
        return choices

    def _refresh(self) -> None:
        choices = dict(self._choices())
        for text in [one for one in choices if one not in self._buttons]:
            self._buttons[text] = button = flat_button(text, partial(self._choose, text))
            button.setProperty("role", "link")
            self._layout.insertWidget(self._layout.count() - 1, button)
        for text, button in self._buttons.items():
            button.setVisible(text in choices)
        self.setVisible(bool(choices))

    def _choose(self, text: str) -> None:
        self._model.notices.attempt(dict(self._choices())[text])
