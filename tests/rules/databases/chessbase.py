"""Writes small ChessBase databases and archives, since no real one may be kept in the project."""

import io
import struct
from dataclasses import dataclass, field

import chess
import chess.pgn

from frontend.rules.chess.databases.chessbase.tables import SCRAMBLING

_SCAN = [chess.square(file, rank) for file in range(8) for rank in range(8)]
_NUMBERS = {chess.KING: 1, chess.QUEEN: 2, chess.KNIGHT: 3, chess.BISHOP: 4, chess.ROOK: 5, chess.PAWN: 6}
_FIRST_CODES = {
    chess.KING: [1],
    chess.QUEEN: [11, 143, 171],
    chess.ROOK: [39, 53, 199],
    chess.BISHOP: [67, 81, 213],
    chess.KNIGHT: [95, 103, 227],
    chess.PAWN: range(111, 143, 4),
}
_LINES = [(x * n % 8, y * n % 8) for x, y in ((0, 1), (1, 0), (1, 1), (1, -1)) for n in range(1, 8)]
_STEPS = {
    chess.KING: [(0, 1), (1, 1), (1, 0), (1, 7), (0, 7), (7, 7), (7, 0), (7, 1)],
    chess.QUEEN: _LINES,
    chess.ROOK: _LINES[:14],
    chess.BISHOP: _LINES[14:],
    chess.KNIGHT: [(2, 1), (1, 2), (7, 2), (6, 1), (6, 7), (7, 6), (1, 6), (2, 7)],
    chess.PAWN: [(0, 1), (0, 2), (1, 1), (7, 1)],
}


def date(year, month=0, day=0):
    return year << 9 | month << 5 | day


@dataclass
class Stored:
    """A game as it is to be stored. `notes` has a place, a type and the bytes for each annotation."""

    pgn: str = "1. e4 e5"
    notes: list = field(default_factory=list)
    mode: int = 0
    kind: int = 1
    white: tuple = (b"Novak", b"Ana")
    black: tuple = (b"Kranjc", b"")
    event: tuple = (b"", b"", 0, 0, 0, 0, 0, 0)
    annotator: bytes = b""
    source: tuple = (b"", b"", 0, 0, 0, 0)
    teams: tuple = (None, None)
    tag: bytes = b""
    date: int = 0
    result: int = 3
    verdict: int = 0
    round: tuple = (0, 0)
    ratings: tuple = (0, 0)
    eco: int = 0
    length: int = 0
    moves: bytes | None = None
    """These bytes take the place of the encoded moves."""


def _pair(board, move):
    origin, target = _SCAN.index(move.from_square), _SCAN.index(move.to_square)
    if move and board.chess960 and board.is_castling(move):
        origin = target = (48 if board.is_kingside_castling(move) else 16) + origin % 8
    return origin | target << 6 | (chess.QUEEN - move.promotion if move.promotion else 0) << 12


def _codes(board, move, pieces):
    if not move:
        return [0]
    if board.is_castling(move) and not board.chess960:
        return [9 if board.is_kingside_castling(move) else 10]
    piece = board.piece_at(move.from_square)
    number, firsts = pieces[piece].index(move.from_square), _FIRST_CODES[piece.piece_type]
    if move.promotion or board.is_castling(move) or number >= len(firsts):
        return [235, *divmod(_pair(board, move), 256)]
    sign = -1 if piece == chess.Piece(chess.PAWN, chess.BLACK) else 1
    step = (sign * (of(move.to_square) - of(move.from_square)) % 8 for of in (chess.square_file, chess.square_rank))
    return [firsts[number] + _STEPS[piece.piece_type].index(tuple(step))]


def _followed(pieces, board):
    """Returns the pieces' squares after a move, by comparing them with the new board."""
    result = {}
    for piece, squares in pieces.items():
        now = board.pieces(piece.piece_type, piece.color)
        new = [square for square in now if square not in squares]
        kept = [square if square is None or square in now else new.pop() if new else None for square in squares]
        result[piece] = kept if piece.piece_type == chess.PAWN else [one for one in kept if one is not None] + new
    return result


def _start(board):
    bits = "".join(
        f"1{int(not piece.color)}{_NUMBERS[piece.piece_type]:03b}" if (piece := board.piece_at(square)) else "0"
        for square in _SCAN
    )
    rooks = {
        (square < 8, square > board.king(square < 8)): _SCAN.index(square)
        for square in chess.SquareSet(board.castling_rights)
    }
    bit_of = {(True, True): 2, (True, False): 1, (False, True): 8, (False, False): 4}
    state = (0 if board.ep_square is None else board.ep_square % 8 + 1) | (not board.turn) << 4
    data = bytes([1, state, sum(map(bit_of.get, rooks)), board.fullmove_number])
    data += int(bits.ljust(192, "0"), 2).to_bytes(24)
    return data + bytes([0, 0, *(rooks.get(key, 255) for key in bit_of), 0, 0]) * board.chess960


def scrambled(codes, count, mode=0):
    table = SCRAMBLING[mode]
    return bytes(table.index((code + count) % 256) if mode else (table.index(code) + count) % 256 for code in codes)


def encoded(pgn, mode=0):
    game = chess.pgn.read_game(io.StringIO(pgn))
    assert not game.errors
    start, data, count = game.board(), b"", 0
    pieces = {piece: [one for one in _SCAN if start.piece_at(one) == piece] for piece in map(_piece, "KQRBNPkqrbnp")}
    waiting = [(node, start, pieces) for node in reversed(game.variations)]
    while waiting:
        node, board, pieces = waiting.pop()
        branches, ends = node is not node.parent.variations[-1], node.is_end()
        if mode == 5:
            data += scrambled(divmod(_pair(board, node.move) | branches << 15 | ends << 14, 256), count, mode)
        else:
            data += scrambled([254] * branches + _codes(board, node.move, pieces), count, mode)
            data += scrambled([255] * ends, count + 1, mode)
        board, count = board.copy(stack=False), count + 1
        board.push(node.move)
        waiting += [(child, board, _followed(pieces, board)) for child in reversed(node.variations)]
    return framed(_start(start) + data, mode | 0x40) if "FEN" in game.headers else framed(data, mode)


def _piece(symbol):
    return chess.Piece.from_symbol(symbol)


def framed(data, flags=0):
    return bytes([flags]) + (len(data) + 4).to_bytes(3) + data


def files_of(games, is_old=False):
    """An old database has shorter headers, and none of the optional files."""
    layouts = {".cbp": "30s20s", ".cbt": "40s30sIBBBxBxBx", ".cbc": "45s", ".cbs": "25s16sIIBB", ".cbe": "45sI5xB"}
    layouts[".cbl"] = "200x200s1200x"
    lists = {suffix: {} for suffix in layouts}

    def number(suffix, value, size=3):
        return (lists[suffix].setdefault(value, len(lists[suffix])) if value else -1).to_bytes(size, signed=True)

    head = 10 if is_old else 26
    headers = struct.pack(">xHHBI", 36 if is_old else 44, 46, 1, len(games) + 1).ljust(46, b"\0")
    moves, notes, extras = b"", b"", struct.pack("<III20x", 11, 120, len(games))
    for place, game in enumerate(games, 1):
        offsets = head + len(moves), head + len(notes) if game.notes else 0
        moves += encoded(game.pgn, game.mode) if game.moves is None else game.moves
        if game.notes:
            items = b"".join(
                at.to_bytes(3, signed=True) + struct.pack(">BH", kind, len(data) + 6) + data
                for at, kind, data in game.notes
            )
            notes += place.to_bytes(3) + b"\1\0\x0e\x0e" + (len(game.notes) + 1).to_bytes(3)
            notes += (len(items) + 14).to_bytes(4) + items
        names = (".cbp", game.white), (".cbp", game.black), (".cbt", game.event), (".cbc", (game.annotator,))
        headers += struct.pack(">BII", game.kind, *offsets) + b"".join(number(*one) for one in names)
        headers += number(".cbs", game.source) + game.date.to_bytes(3)
        headers += struct.pack(
            ">BBBBHHH8xB", game.result, game.verdict, *game.round, *game.ratings, game.eco, game.length
        )
        extras += b"".join(number(".cbe", team, 4) for team in game.teams)
        extras += struct.pack(">4xQ10xQ78x", *offsets[::-1]) + number(".cbl", game.tag and (game.tag,), 4)
    files = {".cbh": headers, ".cbj": extras}
    for suffix, body in ((".cbg", moves), (".cba", notes)):
        files[suffix] = struct.pack(">HI", head, head + len(body)).ljust(head, b"\0") + body
    for suffix, layout in layouts.items():
        record, extra = struct.Struct(f"<9x{layout}8x"), 0 if is_old else 4
        count = len(lists[suffix])
        files[suffix] = struct.pack("<IiIIiII", count, 0, 1234567890, record.size - 9, -1, count, extra) + bytes(extra)
        files[suffix] += b"".join(record.pack(*values) for values in lists[suffix])
    return {suffix: data for suffix, data in files.items() if not (is_old and suffix in (".cbj", ".cbe", ".cbl"))}


def write_database(path, games, is_old=False):
    for suffix, data in files_of(games, is_old).items():
        path.with_suffix(suffix).write_bytes(data)
    return path


def _with_repeats(data):
    items, at = [], 0
    while at < len(data):
        ahead = data[at : at + 4000]
        run, length = len(ahead) - len(ahead.lstrip(ahead[:1])), 3
        while length <= min(len(ahead), 271) and ahead[:length] in data[max(0, at - 4098) : at]:
            length += 1
        length -= 1
        if run >= 3:
            item = [run - 3] if run < 19 else [16 | (run - 19) % 16, (run - 19) // 16]
            item, length = [*item, data[at]], run
        elif length >= 3:
            high, low = divmod(at - data.rindex(ahead[:length], 0, at) - 3, 16)
            item = [length << 4 | low, high] if length < 16 else [32 | low, high, length - 16]
        else:
            item, length = [data[at]], 1
        items.append(bytes(item))
        at += length
    groups = [items[first : first + 16] for first in range(0, len(items), 16)]
    flags = [sum((len(item) > 1) << 15 - place for place, item in enumerate(group)) for group in groups]
    return b"".join(word.to_bytes(2, "little") + b"".join(group) for word, group in zip(flags, groups, strict=True))


def _with_huffman(data):
    """A zero gets one bit, and any other byte nine."""
    codes = ["1", *(f"0{byte:08b}" for byte in range(1, 256))]
    bits = "".join(f"{len(code):04b}{code}" for code in codes) + "".join(codes[byte] for byte in data)
    bits += "0" * (-len(bits) % 8)
    return len(data).to_bytes(2) + int(bits, 2).to_bytes(len(bits) // 8)


def packed(data, method=3):
    data = _with_repeats(data) if method & 1 else data
    return bytes([method]) + (_with_huffman(data) if method & 2 else data)


def archive_of(members, method=3, block_bytes=4096):
    """`members` has the bytes for each name."""
    entries, body = b"", b""
    for name, data in members.items():
        blocks = [packed(data[at : at + block_bytes], method) for at in range(0, len(data), block_bytes)]
        sums = [sum(struct.unpack_from(f"<{len(block) // 2}H", block)) % 65536 for block in blocks]
        own = b"".join(struct.pack("<HH", len(block), sum_) + block for block, sum_ in zip(blocks, sums, strict=True))
        sizes = 8 + 173 * len(members) + len(body), len(own), len(data)
        entries += struct.pack("<128sIII8xBQQQ", name.encode(), *sizes, 1, *sizes)
        body += own
    return struct.pack("<2sHBxH", b"\x08\0", len(members), 173, 3) + entries + body


def write_archive(path, games, **options):
    path.write_bytes(archive_of({f"Games{suffix}": data for suffix, data in files_of(games).items()}, **options))
    return path
