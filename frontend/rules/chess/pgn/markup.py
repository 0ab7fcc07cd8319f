"""Patterns for the markup that surrounds a game which is copied from a forum or a web page."""

OPENING_MARKUP = r"(?:[\[<](?i:pgn|code|pre)\b[^\[\]<>\r\n]{0,200}[\]>])"
CLOSING_MARKUP = r"(?:[\[<]/(?i:pgn|code|pre)[\]>]|```)"
