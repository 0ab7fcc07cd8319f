"""How fast a game was played, from its time control or else from what its event and its site say."""

import functools
import re
import unicodedata
from bisect import bisect

from frontend.library.records import SPEEDS

UNKNOWN, BULLET, BLITZ, RAPID, CLASSICAL, CORRESPONDENCE = range(1 + len(SPEEDS))
NO_SITE, ONLINE, OVER_THE_BOARD = range(3)

_LONGEST_TAG = 200
_USUAL_MOVES = 40
_USUAL_BYOYOMI_MOVES = 25
_DAY = 86_400
# These are Lichess's limits, for the first seconds and 40 increments. A day or more is correspondence.
_LIMITS = (180, 480, 1500, _DAY)
# An event that has its minutes in its name follows FIDE, whose blitz goes up to 10 minutes and whose rapid up to 60.
_EVENT_LIMITS = (180, 601, 3600, _DAY)

_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"
_STANDARD = re.compile(rf"\*?(?:(\d{{1,3}})/)?({_NUMBER})(?: ?([+bd]) ?({_NUMBER}))?(?::\d{{3}}[\d/+:*]*)?", re.ASCII)
_ON_A_CLOCK = re.compile(r"(?<![\d:/])(\d\d?):([0-5]\d):([0-5]\d)(?!\d)", re.ASCII)
_UNITS = {
    r"d(?:ays?|ni|an)|tage?n?|jours?|días?|日": _DAY,
    r"h(?:(?:ou)?rs?|eures?|oras?)?|std|stunden?|ur[aie]?|時間": 3600,
    r"s(?:e[ckg][a-z]*|pm)?|''|\"|秒": 1,
    r"m(?:in[a-z]*|n)?|'|分": 60,
}
_AMOUNT = re.compile(rf"({_NUMBER})[ -]?(?:{'|'.join(f'({unit})' for unit in _UNITS)})(?![a-z])")
_EACH_MOVE = re.compile(r"(?:/|\b(?:per|a|each|pro|na) )(?:move|zug|potezo)|\binc|[一1]手|秒読み")
# The US Chess Federation's G/90 and Chess.com's 5|3 are in minutes.
_IN_MINUTES = re.compile(r"(?:\bg/?|\bgame ?(?:/|in) ?|^\d\d/(?=.*\bsd))(\d{1,3})\b(?! ?[hm'])|^(\d{1,3}) ?(?=\|)")
_BARE_INCREMENT = re.compile(r"(?:[+|]|\bd(?:elay)?|\binc) ?(\d{1,2})(?![\d/])")
_MINUTES_IN_EVENT = re.compile(r"\bg/\d.*|(?<![\w'])\d\d?(?:'(?!\w)| ?min\b|m\+).*|(?<![\w+])(\d\d?)(\+\d\d?)(?![\w+])")

_WORDS = {
    BULLET: r"bullet",
    BLITZ: r"blitz|\blightning\b|hitropotez|relámpago|блиц",
    RAPID: r"rapid(?!s\b)|rápid|\b(?:rap|rpd|active|quick)\b|schnell|pospešen|рапид",
    CLASSICAL: r"\bclassical",
    CORRESPONDENCE: r"\bcorr(?:\b|esp)|\b(?:iccf|e-?mail|postal|daily chess)\b|fernschach|dopisn",
}
_SPEED_WORDS = {speed: re.compile(words) for speed, words in _WORDS.items()}
_ONLINE_SERIES = {
    BULLET: re.compile(r"titled arena"),
    BLITZ: re.compile(r"titled tue|speed ?chess|chess\.com.* speed|\bspeed (?:super|qual)|arena kings|banter|mrdodgy"),
    RAPID: re.compile(
        r"\bpro (?:chess )?league|champions chess tour|chessable (?:masters|play)|airthings|meltwater|skilling open"
        r"|legends of chess|carlsen inv|nic classic|new in chess classic|goldmoney|\bftx\b|aimchess|\bbaer\b"
        r"|chesskid cup|\bai cup|chess\.com classic|charity cup|lindores abbey|\brcc\b|\bcgc\b|online olym"
        r"|online nations cup"
    ),
}
_ONLINE_NAMES = r"\bonline\b|\binternet\b|lichess|lishogi|playchess|chess24|tornelo|\b(?:icc|fics|ics)\b"
_ONLINE_NAMES += r"|81dojo|floodgate|将棋(?:ウォーズ|倶楽部|クエスト)"
_ONLINE_EVENT = re.compile(rf"{_ONLINE_NAMES}|^live chess|titled (?:tue|arena)")
_ONLINE_SITE = re.compile(rf"{_ONLINE_NAMES}|\bint$|://|\w\.(?:com|org|net|ru|de|jp)\b|^poteza$")
# These games may be played at any speed, or are no games at all.
_NO_TOURNAMENT = re.compile(
    r"^[-?. ]*$|^(?:un)?rated |\b(?:f?sim[a-z\d]?|tb|exh|odds)\b|simul|blind|exhib|armageddon|play-?off|tie-?break"
    r"|casual|friendly|offhand|skittles|training|analys|\bstudy\b|repertoire|puzzle|exercise|computer|\bengine"
)


def speed_code(name: str) -> int:
    """Returns 1 for the first of `SPEEDS`, and so on. The code 0 stands for an unknown speed."""
    return 1 + list(SPEEDS).index(name)


def _plain(tag: str) -> str:
    return unicodedata.normalize("NFKC", tag[:_LONGEST_TAG]).lower().replace("’", "'").replace("′", "'").strip()


def _number(text: str | None) -> float:
    return float((text or "0").replace(",", "."))


def _seconds(control: str) -> float:
    """Returns about how long a player may think in a whole game, or 0 if the text does not tell."""
    if found := _STANDARD.fullmatch(control):
        periods = max(1, _USUAL_MOVES / (int(found[1] or 0) or _USUAL_MOVES))
        return _number(found[2]) * periods + _number(found[4]) * (
            _USUAL_BYOYOMI_MOVES if found[3] == "b" else _USUAL_MOVES
        )
    control = _ON_A_CLOCK.sub(r"\1h \2m \3s", control)
    control = _IN_MINUTES.sub(lambda found: f"{found[1] or found[2]}m", control)
    main = each_move = 0.0
    for found in _AMOUNT.finditer(control):
        unit = list(_UNITS.values())[(found.lastindex or 0) - 2]
        is_added = unit == 1 and (main or "+" in control[: found.start()])
        if is_added or (not main and _EACH_MOVE.search(control) and len(_AMOUNT.findall(control)) == 1):
            each_move = each_move or _number(found[1]) * unit
        else:
            main += _number(found[1]) * unit
    rest = _AMOUNT.sub("", control)
    if bare := re.match(r"(\d{1,4}) ?\+", rest if not main else ""):
        return 0 if int(bare[1]) else _USUAL_MOVES * each_move  # In "90+30s", the first number may be minutes.
    if main and not each_move and (bare := _BARE_INCREMENT.search(rest)):
        each_move = int(bare[1])
    return main + _USUAL_MOVES * each_move


def _by_seconds(seconds: float, limits: tuple[int, ...]) -> int:
    return 1 + bisect(limits, seconds) if seconds else UNKNOWN


def _by_words(text: str) -> set[int]:
    return {speed for speed, words in _SPEED_WORDS.items() if words.search(text)} if text else set()


def speed_of_control(tag: str) -> int:
    """Reads a time control in PGN's standard form, in words such as `90 min + 30 sec`, or as a speed's name."""
    named = _by_words(control := _plain(tag))
    return _by_seconds(_seconds(control), _LIMITS) or (named.pop() if len(named) == 1 else UNKNOWN)


@functools.lru_cache(20_000)
def kind_of_site(tag: str) -> int:
    site = _plain(tag)
    return ONLINE if _ONLINE_SITE.search(site) else OVER_THE_BOARD if site.strip("?-. ") else NO_SITE


@functools.lru_cache(20_000)
def speed_of_event(event: str, event_type: str, site: int, may_be_classical: bool) -> int:
    """Returns the speed of a game whose time control does not tell it.

    A word of speed decides. Without one, a known online series has its speed, another online game has none, and a
    tournament game over the board is classical. `site` is a value of `kind_of_site`.
    """
    name, event_type = _plain(event).partition("http")[0], _plain(event_type)
    if named := _by_words(event_type) or _by_words(name):
        return named.pop() if len(named) == 1 else UNKNOWN
    if found := _MINUTES_IN_EVENT.search(name):
        return _by_seconds(_seconds(f"{found[1]}m{found[2]}" if found[1] else found[0]), _EVENT_LIMITS)
    is_online = site == ONLINE or bool(_ONLINE_EVENT.search(name))
    if is_online or site == NO_SITE or "speed" in name:
        for speed, series in _ONLINE_SERIES.items():
            if series.search(name):
                return speed
    if is_online or (site == NO_SITE and ".com" in name) or _NO_TOURNAMENT.search(name) or "simul" in event_type:
        return UNKNOWN
    return CLASSICAL if may_be_classical else UNKNOWN
