"""What all dialogs share."""

from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QWidget

from frontend.ui.controls import column


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, confirm: str | None = None) -> None:
        """With `confirm`, the text of its main button, it can be cancelled; without, it just closes."""
        super().__init__(parent)
        self.setWindowTitle(f"{title} – Poteza")
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Cancel if confirm else standard.Close)
        self.confirm = self.buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole) if confirm else None
        if self.confirm:
            self.confirm.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout | None) -> None:
        self.setLayout(column(*parts, self.buttons, margin=14, spacing=10))


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(7)
    return layout
