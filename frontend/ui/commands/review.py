"""Reviewing the game on show."""

from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.message import mark
from frontend.protocols.messages import Limit
from frontend.study.review import Review
from frontend.ui.commands.parts import Commands, Parts
from frontend.ui.commands.retry import Retry
from frontend.ui.commands.study import StudyCommands

if TYPE_CHECKING:
    from frontend.ui.panels.review_panel import ReviewPanel


class ReviewCommands(Commands):
    def __init__(self, parts: Parts, study: StudyCommands) -> None:
        super().__init__(parts)
        menus, session = self.menus, self.session
        self.panel: ReviewPanel | None = None
        self.review: Review | None = None
        self.retry = Retry(parts, study)
        self.action = menus.command(
            menus.engines,
            "Review",
            self.start,
            "Ctrl+R",
            enabled=lambda: session.game.root.children and self.review is None,
        )
        menus.engines.addSeparator()
        menus.command(
            menus.view, "Evaluation graph", self._toggle_panel, checked=lambda: parts.drawer.holds(self.panel)
        )
        session.replaced.connect(self._on_replaced)
        session.leaving.connect(self._finish)

    def start(self) -> None:
        engine = self.context.factory.advising_engine(self.context.rules)
        self.review = review = Review(engine, self.session.game, Limit(seconds=self.settings[keys.REVIEW_SECONDS]))
        review.finished.connect(self._finish)
        self.parts.set_helpers("review", [engine])
        self._open_panel().watch(review)
        review.start()

    def _open_panel(self) -> "ReviewPanel":
        from frontend.ui.panels.review_panel import ReviewPanel

        if self.panel is None:
            self.panel = ReviewPanel(self.context)
            self.panel.cancel_wanted.connect(self._finish)
            self.panel.retry_wanted.connect(self.retry.begin)
            self.panel.watch(None)
        self.parts.drawer.open(self.panel, mark("Review"))
        self.panel.refresh()
        return self.panel

    def _toggle_panel(self) -> None:
        if self.panel and self.parts.drawer.holds(self.panel):
            self.parts.drawer.shut(self.panel)
        else:
            self._open_panel()

    def _on_replaced(self) -> None:
        if self.session.game.root.notes.score:
            self._open_panel()
        elif self.panel and self.parts.drawer.holds(self.panel):
            self.parts.drawer.shut(self.panel)

    def _finish(self) -> None:
        """What a cancelled review has found is kept too."""
        review, self.review = self.review, None
        if review is None or self.panel is None:
            return
        review.cancel()
        review.engine.close()
        self.session.edit(lambda _: review.annotate())
        self.panel.watch(None)
        if review.engine.failure:
            self.notices.problem(review.engine.failure.message)
