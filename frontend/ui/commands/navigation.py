"""Stepping through the game, and turning the board."""

from frontend.ui.commands.parts import Commands, Parts


class NavigationCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        session, menu, command = self.session, self.menus.view, self.menus.command

        def has_past() -> bool:
            return session.node.parent is not None

        def has_future() -> bool:
            return bool(session.node.children)

        buttons = [
            command(
                menu,
                "Start of the game",
                lambda: session.show(session.game.root),
                "Home",
                icon="first",
                enabled=has_past,
            ),
            command(
                menu,
                "Previous move",
                lambda: session.show(session.node.parent or session.node),
                "Left",
                icon="back",
                enabled=has_past,
            ),
            command(menu, "Next move", self.forward, "Right", icon="forward", enabled=has_future),
            command(menu, "End of the line", self._to_end, "End", icon="last", enabled=has_future),
        ]
        command(menu, "Previous variation", lambda: self._sideways(-1), "Up", enabled=lambda: session.node.siblings[1:])
        command(menu, "Next variation", lambda: self._sideways(1), "Down", enabled=lambda: session.node.siblings[1:])
        menu.addSeparator()
        board = parts.board
        buttons.append(
            command(menu, "Flip the board", lambda: board.set_flipped(not board.view.flipped), "Ctrl+F", icon="flip")
        )
        command(menu, "Move with the keyboard cursor", board.view.squares.enter, "Ctrl+B")
        for action in buttons:
            parts.side.add_button(action)

    def forward(self) -> None:
        """Towards where play stands, if that lies ahead."""
        node = self.session.node
        to_head = self.session.game.head.path() if self.session.referee else []
        self.session.show(next((step for step in to_head if step.parent is node), (*node.children, node)[0]))

    def _to_end(self) -> None:
        session = self.session
        head_is_ahead = session.referee and session.node in (session.game.root, *session.game.head.path()[:-1])
        session.show(session.game.head if head_is_ahead and not session.at_head else session.node.end())

    def _sideways(self, step: int) -> None:
        siblings = self.session.node.siblings
        self.session.show(siblings[(siblings.index(self.session.node) + step) % len(siblings)])
