"""Test vectors from RFC 8439, by Y. Nir and A. Langley. Each has a function's arguments, and then its result."""

_hex = bytes.fromhex
_SUNSCREEN = (
    b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future,"
    b" sunscreen would be it."
)
_KEY, _HIGH_KEY = bytes(range(32)), bytes(range(128, 160))
_ONES = b"\xff" * 16
_LONG_R = "01000000000000000400000000000000"
_LONG_TEXT = _hex("e33594d7505e43b900000000000000003394d7505e4379cd0100000000000000") + bytes(16)


def _block(start):
    return _hex(start).ljust(16, b"\0")


VECTORS = {
    "chacha20": [
        # Section 2.3.2.
        (
            _KEY,
            1,
            _hex("000000090000004a00000000"),
            bytes(64),
            _hex(
                "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
                "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e"
            ),
        ),
        # Section 2.4.2.
        (
            _KEY,
            1,
            _hex("000000000000004a00000000"),
            _SUNSCREEN,
            _hex(
                "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0bf91b65c5524733ab8f593dabcd62b357"
                "1639d624e65152ab8f530c359f0861d807ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab7793736"
                "5af90bbf74a35be6b40b8eedf2785e42874d"
            ),
        ),
        # Section 2.6.2, and the first vector of appendix A.4.
        (
            _HIGH_KEY,
            0,
            _hex("000000000001020304050607"),
            bytes(32),
            _hex("8ad5a08b905f81cc815040274ab29471a833b637e3fd0da508dbb8e2fdd1a646"),
        ),
        (bytes(32), 0, bytes(12), bytes(32), _hex("76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7")),
    ],
    "poly1305": [
        # Section 2.5.2.
        (
            _hex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b"),
            b"Cryptographic Forum Research Group",
            _hex("a8061dc1305136c6c22b8baf0c0127a9"),
        ),
        # Appendix A.3, vectors 5 to 11, which are the edge cases of the arithmetic.
        (_block("02") + bytes(16), _ONES, _block("03")),
        (_block("02") + _ONES, _block("02"), _block("03")),
        (_block("01") + bytes(16), _ONES + b"\xf0" + _ONES[1:] + _block("11"), _block("05")),
        (_block("01") + bytes(16), _ONES + b"\xfb" + b"\xfe" * 15 + b"\x01" * 16, bytes(16)),
        (_block("02") + bytes(16), b"\xfd" + _ONES[1:], b"\xfa" + _ONES[1:]),
        (_hex(_LONG_R) + bytes(16), _LONG_TEXT + _block("01"), _block("140000000000000055")),
        (_hex(_LONG_R) + bytes(16), _LONG_TEXT, _block("13")),
    ],
    "seal": [
        # Section 2.8.2.
        (
            _HIGH_KEY,
            _hex("070000004041424344454647"),
            _SUNSCREEN,
            _hex("50515253c0c1c2c3c4c5c6c7"),
            _hex(
                "d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d63dbea45e8ca9671282fafb69da92728b"
                "1a71de0a9e060b2905d6a5b67ecd3b3692ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc"
                "3ff4def08e4b7a9de576d26586cec64b61161ae10b594f09e26a7e902ecbd0600691"
            ),
        ),
    ],
}
