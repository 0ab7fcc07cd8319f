"""The comment that introduces a move can be changed in the window."""


def test_a_comment_after_a_variation_can_be_changed_and_undone(open_window, tmp_path):
    (path := tmp_path / "game.pgn").write_text("1. e4 (1. d4) {Black answers} 1... e5 *", "utf-8")
    user = open_window(file=path)
    node = user.model.game.end
    user.model.document.go_to(node)
    user.command("Comment before the move…")
    assert user.dialog.text.toPlainText() == "Black answers"
    user.dialog.text.setPlainText("The {usual} reply is")
    user.dialog.confirm.click()
    assert node.notes.lead == ("The (usual) reply is",)
    user.command("Undo")
    assert node.notes.lead == ("Black answers",)
