"""Unpacking one block of a `.cbv` archive. No block refers to another, so each can be read alone."""

from typing import Any

LARGEST_BLOCK = 2**16
"""A block's sizes are 16-bit numbers, so one that unpacks to more is damaged."""

_HAS_REPEATS, _HAS_HUFFMAN = 1, 2
_SHORT_RUN, _LONG_RUN, _LONG_COPY = range(3)
_LONGEST_CODE_TABLE = 256 * (4 + 15) // 8
_NIBBLES = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))


def checksum(block: bytes) -> int:
    """Returns the sum of the block's 16-bit words. An odd byte at the end does not count."""
    return (sum(block[:-1:2]) + 256 * sum(block[1::2])) % 2**16


def unpack_block(block: bytes) -> bytes:
    """Raises a `ValueError` if the block is damaged."""
    try:
        method, data = block[0], block[1:]
        if method > _HAS_REPEATS | _HAS_HUFFMAN:
            raise ValueError("unknown packing")
        if method & _HAS_HUFFMAN:
            data = _decode_huffman(data)
        return _expand_repeats(data) if method & _HAS_REPEATS else data
    except IndexError:
        raise ValueError("the block ends too soon") from None


def _read_code(data: bytes) -> tuple[list[list[tuple[bytes, int]]], int]:
    """Returns a Huffman code as a tree, and the number of bits that its table takes.

    For each of its two bits, a node has the byte that the bit completes, if any, and the next node. The root is node 0.
    Bits that are no code lead to node 1, which is never left.
    """
    bits, at = "".join(f"{byte:08b}" for byte in data[:_LONGEST_CODE_TABLE]), 0
    nowhere = (b"", 1)
    nodes = [[nowhere, nowhere], [nowhere, nowhere]]
    for byte in range(256):
        end = at + 4 + int(bits[at : at + 4], 2)
        node, path, at = nodes[0], [int(bit) for bit in bits[at + 4 : end]], end
        for bit in path[:-1]:
            if node[bit] is nowhere:
                node[bit] = b"", len(nodes)
                nodes.append([nowhere, nowhere])
            node = nodes[node[bit][1]]
        if path:
            node[path[-1]] = bytes([byte]), 0
    return nodes, at


def _decode_huffman(data: bytes) -> bytes:
    size, data = int.from_bytes(data[:2]), data[2:]
    steps, table_bits = _read_code(data)
    # Doubling the steps twice lets the loop below take four bits at a time.
    for _ in range(2):
        steps = [[(first + second, end) for first, middle in row for second, end in steps[middle]] for row in steps]
    rows: list[list[Any]] = [[] for _ in steps]
    for row, own in zip(rows, steps, strict=True):
        row += [(done, rows[following]) for done, following in own]
    data = data[table_bits // 8 :]
    aligned = (int.from_bytes(data) << table_bits % 8).to_bytes(len(data) + 1)[1:]
    row, result = rows[0], bytearray()
    for nibble in aligned.hex().encode().translate(_NIBBLES):
        done, row = row[nibble]
        result += done
    for row in rows:  # The rows refer to each other, which would leave them to the garbage collector.
        row.clear()
    if len(result) < size:
        raise ValueError("the codes end too soon")
    return bytes(result[:size])


def _expand_repeats(data: bytes) -> bytes:
    """Before every 16 items, a word has a bit for each: 0 for a plain byte, 1 for a run or a copy of earlier bytes."""
    result, at, end = bytearray(), 0, len(data)
    while at < end:
        flags, left, at = data[at] | data[at + 1] << 8, 16, at + 2
        while True:
            plain = left - flags.bit_length()
            result += data[at : at + plain]
            at += plain
            if not flags or at >= end:
                break
            left -= plain + 1
            flags ^= 1 << left
            kind, low = divmod(data[at], 16)
            if kind == _SHORT_RUN:
                result += bytes([data[at + 1]]) * (low + 3)
            elif kind == _LONG_RUN:
                result += bytes([data[at + 2]]) * (16 * data[at + 1] + low + 19)
            else:
                distance, length = 16 * data[at + 1] + low + 3, data[at + 2] + 16 if kind == _LONG_COPY else kind
                start = len(result) - distance
                if start < 0:
                    raise ValueError("a copy begins before the block")
                copy = result[start : start + length]
                result += copy if length <= distance else (copy * (length // distance + 1))[:length]
            at += 3 if _LONG_RUN <= kind <= _LONG_COPY else 2
        if len(result) > LARGEST_BLOCK:
            raise ValueError("the block is too large")
    return bytes(result)
