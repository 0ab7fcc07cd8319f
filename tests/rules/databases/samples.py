"""Games with all that a database can hold, and a small writer of .si4 for the tests that run without Scid."""

import io
import random
import struct

import chess
import chess.pgn

GAMES = """[Event "Open"]
[Site "Bled"]
[Date "2001.02.??"]
[Round "3"]
[White "Žagar, Črt"]
[Black "Novak, Ana"]
[Result "1-0"]
[WhiteElo "2100"]
[Annotator "Someone \\"else\\""]

{Before.} 1. e4 $1 {Središče. [%clk 0:05:00]} ({Or} 1. d4 d5 (1... Nf6 2. c4) 2. c4) (1. c4) 1... d5 2. exd5 e5
3. dxe6 Qd6 4. exf7+ Kd8 5. fxg8=N Rxg8 6. Qf3 -- 7. Bc4 Be6 8. Ne2 Nc6 9. O-O 1-0

[Event "Open"]
[White "Novak, Ana"]
[Black "Novak, Anton"]
[Result "1/2-1/2"]

1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. O-O-O O-O-O 1/2-1/2

[Event "Ending"]
[White "Study"]
[Result "0-1"]
[SetUp "1"]
[FEN "rnb1k2Q/1p5p/p7/4p3/4q3/8/PPP2R1P/2K5 b - - 0 20"]

20... Kd7 21. Qxc8+ Kxc8 22. Rf8+ Kc7 23. Rxb8 Qe1# 0-1

[Event "Last"]
[White "Zupan"]
[Result "*"]

1. Nf3 Nf6 2. g3 *

"""
SHUFFLED = """[Event "960"]
[Variant "Chess960"]
[SetUp "1"]
[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAha - 0 1"]

1. O-O O-O-O 2. Rfe1 Rde8 3. Kh1 Kb8 *

"""
_COMMENTS = ("Bolje je čakati.", "[%clk 0:01:02] [%eval 0.3]", "[%draw arrow,e2,e4,green] Plan", "A long one. " * 20)
_KING, _KNIGHT = (0, -9, -8, -7, -1, 1, 7, 8, 9), (0, -17, -15, -10, -6, 6, 10, 15, 17)
_RESULTS = ("*", "1-0", "0-1", "1/2-1/2")


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def annotated(game, chance):
    """Adds comments, glyphs and nested variations with null moves to a game, and lets some begin in the middle."""
    nodes = [game, *game.mainline()]
    if chance.random() < 0.2:
        first, old = chance.randrange(len(nodes)), game
        game = chess.pgn.Game(old.headers)
        game.setup(nodes[first].board())
        game.add_line(node.move for node in nodes[first + 1 :])
        nodes = [game, *game.mainline()]
    for _ in range(chance.randint(1, 6)):
        node = chance.choice(nodes)
        node.comments, board = [chance.choice(_COMMENTS)], node.board()
        for _ in range(chance.randint(1, 6) * bool(node.variations)):
            moves = [move for move in board.legal_moves if not node.has_variation(move)]
            if not moves:
                break
            is_null = chance.random() < 0.03 and not board.is_check()
            board.push(move := chess.Move.null() if is_null else chance.choice(moves))
            lead = "Instead" if node.variations and chance.random() < 0.3 else ""
            nags = [chance.choice((1, 2, 11, 13, 14, 15, 146))] * (chance.random() < 0.3)
            nodes.append(node := node.add_variation(move, starting_comment=lead, nags=nags))
    return game


def random_games(count):
    """Random moves make many captures, promotions and captures en passant."""
    chance = random.Random(1)
    for number in range(count):
        board = chess.Board()
        while board.ply() < 160 and (moves := list(board.legal_moves)):
            rare = [move for move in moves if board.is_en_passant(move) or board.is_castling(move) or move.promotion]
            pawns = [move for move in moves if board.piece_type_at(move.from_square) == chess.PAWN]
            board.push(chance.choice(rare or moves + 3 * pawns))
        game = chess.pgn.Game.from_board(board)
        game.headers["White"] = f"Player {number}"
        yield annotated(game, chance) if number % 2 else game


def _lists(game):
    """For each colour, the squares of its pieces in Scid's order."""
    if "FEN" not in game.headers:
        white = [4, 0, 1, 2, 3, 5, 6, 7, *range(8, 16)]
        return [[square ^ 56 for square in white], white]
    board, lists = game.board(), [[], []]
    for square in (place ^ 56 for place in range(64)):
        if piece := board.piece_at(square):
            (own := lists[piece.color]).append(square)
            if piece.piece_type == chess.KING:
                own[0], own[-1] = own[-1], own[0]
    return lists


def _coded(board, move, lists):
    """Returns a move's bytes, and the lists after it."""
    lists, origin, target = [own[:] for own in lists], move.from_square, move.to_square
    own, other, kind = lists[board.turn], lists[not board.turn], board.piece_type_at(origin)
    if not move:
        return b"\0", lists
    if board.is_castling(move):
        home, is_short = origin & 56, board.is_kingside_castling(move)
        rook = target if board.chess960 else home + 7 * is_short
        own[own.index(rook)], own[0] = home + (5 if is_short else 3), home + (6 if is_short else 2)
        return bytes([9 + is_short]), lists
    aside, up, second = (target & 7) - (origin & 7), (target >> 3) - (origin >> 3), []
    if kind == chess.PAWN:
        code = 15 if abs(up) == 2 else abs(target - origin) - 7 + 3 * (6 - move.promotion if move.promotion else 0)
    elif kind in (chess.KING, chess.KNIGHT):
        code = (_KING if kind == chess.KING else _KNIGHT).index(target - origin)
    elif kind == chess.BISHOP:
        code = (target & 7) + 8 * (aside != up)
    elif aside and up:
        code, second = origin & 7, [64 + target]
    else:
        code = target & 7 if aside else 8 + (target >> 3)
    if board.is_capture(move):
        other[other.index(target ^ 8 if board.is_en_passant(move) else target)] = other[-1]
        other.pop()
    own[number := own.index(origin)] = target
    return bytes([number << 4 | code, *second]), lists


def _line(node, lists, comments):
    def comment(texts):
        comments.extend([" ".join(texts)] * bool(texts))
        return b"\x0c" * bool(texts)

    data = comment(node.starting_comments if node.parent.variations[0] is not node else node.parent.comments)
    while node:
        move, after = _coded(node.parent.board(), node.move, lists)
        data += move + b"".join(bytes([11, nag]) for nag in sorted(node.nags)) + comment(node.comments)
        for other in node.parent.variations[1:] if node.is_main_variation() else ():
            data += b"\x0d" + _line(other, lists, comments) + b"\x0e"
        node, lists = node.next(), after
    return data


def _sized(text, encoding):
    return bytes([len(text.encode(encoding))]) + text.encode(encoding)


def write_database(path, text=GAMES, deleted=(), version=400, encoding="utf-8"):
    """Writes the three files, and returns the path of the index."""
    games, index, stored, names = games_in(text), b"", b"", [{}, {}, {}, {}]
    for number, game in enumerate(games, 1):
        tags, comments = {name: value.replace('\\"', '"') for name, value in game.headers.items()}, []
        kinds = zip((0, 0, 1, 2, 3), ("White", "Black", "Event", "Site", "Round"), strict=True)
        white, black, *others = (names[kind].setdefault(tags.pop(tag), len(names[kind])) for kind, tag in kinds)
        year, month, day = (int(part.replace("?", "0")) for part in tags.pop("Date").split("."))
        result, rating = _RESULTS.index(tags.pop("Result")), int(tags.pop("WhiteElo", 0))
        fen, _ = tags.pop("FEN", ""), tags.pop("SetUp", "")
        data = b"".join(_sized(name, encoding) + _sized(value, encoding) for name, value in tags.items())
        data += b"\0" + (b"\1" + fen.encode() + b"\0" if fen else b"\0") + _line(game.next(), _lists(game), comments)
        data += b"\x0f" + b"".join(comment.encode(encoding) + b"\0" for comment in comments)
        index += struct.pack(">IH", len(stored), len(data)) + b"\0" * (version == 400)
        index += struct.pack(">HxHHxHHH", 8 * (number in deleted) | bool(fen), white, black, *others)
        index += struct.pack(">H2xIH16x", result << 12 | 16 * bool(comments), year << 9 | month << 5 | day, rating)
        stored += data
    header = b"Scid.si\0" + struct.pack(">H4x", version) + len(games).to_bytes(3)
    path.with_suffix(".si4").write_bytes(header.ljust(182 if version == 400 else 128, b"\0") + index)
    path.with_suffix(".sg4").write_bytes(stored)
    listed = b"Scid.sn\0\0\0\0\0" + b"".join(len(own).to_bytes(3) for own in names) + b"\0\0\1" * 4
    for own in names:
        for place, name in enumerate(sorted(own)):
            sized = _sized(name, encoding)
            listed += own[name].to_bytes(2) + b"\1" + sized[:1] + b"\0" * bool(place) + sized[1:]
    path.with_suffix(".sn4").write_bytes(listed)
    return path.with_suffix(".si4")
