"""A field for a game's date, which can be typed in any usual way or picked from a calendar."""

import re

from PyQt6.QtCore import QDate, QLocale, Qt
from PyQt6.QtGui import QTextCharFormat
from PyQt6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QToolButton, QWidgetAction

from frontend.config.i18n import current_language, tr
from frontend.library.dates import readings
from frontend.message import PotezaError, excerpt
from frontend.ui.controls import flat_button

_QT_FORMAT = "yyyy.MM.dd"


def date_tags(text: str) -> dict[str, str]:
    """Returns the tag `Date` for what has been typed, and `Time` too if it has one. What is left out becomes `??`."""
    dates = readings(text)
    if len(dates) > 1:
        raise PotezaError("“{text}” can mean two dates. Type the year first, as in 2024.03.19.", text=excerpt(text))
    date = max(dates, default=0)
    year, month, day = date // 10_000, date // 100 % 100, date % 100
    if not QDate.isValid(year, month or 1, day or 1):
        raise PotezaError("“{text}” is not a date. Type one such as 2024.03.19, or just the year.", text=excerpt(text))
    tags = {"Date": f"{year:04}.{month:02}.{day:02}".replace(".00", ".??")}
    return tags | {"Time": time[0]} if (time := re.search(r"\d\d?:\d\d(?::\d\d)?", text)) else tags


def calendar_button(field: QLineEdit) -> QToolButton:
    """Returns a button that opens a calendar, whose choice goes into the field."""
    button = flat_button("Calendar", lambda: None)
    menu, calendar = QMenu(button), QCalendarWidget()
    calendar.setLocale(QLocale(current_language()))
    calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
    calendar.setAccessibleName(tr("Calendar"))
    for day in Qt.DayOfWeek:  # Qt's red weekends are hard to read on a dark ground.
        calendar.setWeekdayTextFormat(day, QTextCharFormat())
    holder = QWidgetAction(menu)
    holder.setDefaultWidget(calendar)
    menu.addAction(holder)

    def show_typed() -> None:
        calendar.setSelectedDate(QDate.fromString(field.text(), _QT_FORMAT))
        calendar.setFocus()

    def pick(date: QDate) -> None:
        menu.close()
        field.setText(date.toString(_QT_FORMAT))
        field.editingFinished.emit()

    menu.aboutToShow.connect(show_typed)
    calendar.clicked.connect(pick)
    calendar.activated.connect(pick)
    button.setMenu(menu)
    button.setProperty("role", "link")
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button
