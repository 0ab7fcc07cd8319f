"""The groups of the menus that several features add to. A feature may also make a `Place` of its own."""

from frontend.message import mark
from frontend.ui.shell.menus import EDIT, ENGINES, GAME, HELP, VIEW, Place

NEW_GAMES, OTHER_PLAYERS, OPENING, SAVING, LEAVING = (Place(GAME, group) for group in range(5))
UNDOING, CLIPBOARD, NOTES, WHOLE_GAME = (Place(EDIT, group) for group in range(4))
THE_BOARD, PAGES = Place(VIEW, 0), Place(VIEW, 1)
ANALYSIS, REVIEW, ENGINE_LIST = (Place(ENGINES, group) for group in range(3))
ABOUT = Place(HELP)

DURING_THE_GAME = NEW_GAMES._replace(submenu=mark("During the game"))
PRINT = SAVING._replace(submenu=mark("Print"))
COACH = ANALYSIS._replace(submenu=mark("Ask the coach"))
DEEPER = ANALYSIS._replace(submenu=mark("Analyse deeply"))
THIS_MOVE = NOTES._replace(submenu=mark("This move"))
NEW_POSITION = WHOLE_GAME._replace(submenu=mark("New position"))
THIS_GAME = WHOLE_GAME._replace(submenu=mark("This game"))
REPERTOIRE = NOTES._replace(submenu=mark("Repertoire"))
GO_TO = THE_BOARD._replace(submenu=mark("Go to"))
PANELS = THE_BOARD._replace(submenu=mark("Panels"))
LIBRARY = PAGES._replace(submenu=mark("Library"))
TRAINING = PAGES._replace(submenu=mark("Training"))
