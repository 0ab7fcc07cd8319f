"""Reads the policy's weights from one of Maia's files, which is a gzipped protocol buffer in Leela's format."""

import gzip
import struct
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from frontend.message import PotezaError

Floats = NDArray[np.float32]
PLANES, CHANNELS, POLICY_PLANES = 112, 64, 80

_MOST_BYTES = 2**24
_VARINT, _BYTES, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}
_VARIANCE_FLOOR = 1e-5


class Layer(NamedTuple):
    """Multiplying the inputs by `weights` and adding `bias` gives the outputs."""

    weights: Floats
    bias: Floats


class Block(NamedTuple):
    first: Layer
    second: Layer
    squeeze: Layer
    excite: Layer


class Net(NamedTuple):
    """In each convolution, the inputs are ordered by rank, then by file, then by channel."""

    entry: Layer
    blocks: list[Block]
    head: Layer
    policy: Layer


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Returns the number that begins at `at`, and the place after it."""
    value = 0
    for place in range(10):
        value |= (data[at + place] & 127) << 7 * place
        if data[at + place] < 128:
            return value, at + place + 1
    raise ValueError("a number is too long")


def _fields(data: bytes) -> dict[int, list[bytes]]:
    """Returns a message's fields by their numbers, apart from the whole numbers, which no weight needs."""
    fields, at = defaultdict[int, list[bytes]](list), 0
    while at < len(data):
        key, at = _varint(data, at)
        size, at = _varint(data, at) if key & 7 in (_VARINT, _BYTES) else (_FIXED_SIZES[key & 7], at)
        if key & 7 != _VARINT:
            fields[key >> 3].append(data[at : at + size])
            at += size
    return fields


def _numbers(data: bytes) -> Floats:
    fields = _fields(data)
    low, high = (struct.unpack("<f", fields[number][0])[0] if fields[number] else 0.0 for number in (1, 2))
    numbers: Floats = (low + (high - low) / 65535 * np.frombuffer(fields[3][0], "<u2")).astype(np.float32)
    return numbers


def _convolution(data: bytes, inputs: int = CHANNELS, outputs: int = CHANNELS) -> Layer:
    """Folds the batch normalisation, if there is one, into the weights and the bias."""
    parts = {number: _numbers(values[0]) for number, values in _fields(data).items()}
    weights = parts[1].reshape(outputs, inputs, 9).transpose(2, 1, 0).reshape(-1, outputs)
    if 3 not in parts:
        return Layer(np.ascontiguousarray(weights), parts[2].reshape(outputs))
    gain = parts[5] / np.sqrt(parts[4] + _VARIANCE_FLOOR)
    return Layer(np.ascontiguousarray(weights * gain), parts[6] - parts[3] * gain)


def _block(data: bytes) -> Block:
    fields = _fields(data)
    gate = {number: _numbers(values[0]) for number, values in _fields(fields[3][0]).items()}
    squeeze = Layer(gate[1].reshape(-1, CHANNELS).T, gate[2])
    excite = Layer(gate[3].reshape(2 * CHANNELS, -1).T, gate[4])
    return Block(_convolution(fields[1][0]), _convolution(fields[2][0]), squeeze, excite)


def read_net(path: Path) -> Net:
    try:
        with gzip.open(path) as file:
            weights = _fields(_fields(file.read(_MOST_BYTES))[10][0])
        entry, policy = _convolution(weights[1][0], PLANES), _convolution(weights[3][0], outputs=POLICY_PLANES)
        return Net(entry, [_block(data) for data in weights[2]], _convolution(weights[11][0]), policy)
    except (OSError, EOFError, zlib.error, LookupError, ValueError, struct.error):
        raise PotezaError(
            "{file} is missing or damaged. Remove the add-on Maia, and install it again.", file=path
        ) from None
