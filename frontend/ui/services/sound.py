"""The sounds of a game. They are computed, and Qt's multimedia library is loaded only when it is first needed."""

import math
import struct
import wave
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, QTemporaryDir, QUrl, qInstallMessageHandler

_RATE = 22_050
_QUIETEST = 0.01
# Each sound is a few partials that die away, given as frequency, decay per second and loudness.
_PARTIALS = {
    "move": ((310, 55, 0.5), (720, 90, 0.25), (1650, 160, 0.12)),
    "capture": ((240, 45, 0.45), (940, 70, 0.3), (2300, 120, 0.2)),
    "check": ((310, 55, 0.4), (988, 16, 0.26), (1480, 22, 0.14)),
    "low_time": ((1319, 9, 0.24), (1331, 9, 0.24)),
    "end": ((523, 7, 0.22), (659, 8, 0.18), (784, 9, 0.16)),
}


def write_sound(path: Path, kind: str) -> None:
    def sample(time: float) -> int:
        level = sum(
            amplitude * math.exp(-decay * time) * math.sin(math.tau * pitch * time)
            for pitch, decay, amplitude in _PARTIALS[kind]
        )
        return round(level * 24_000)

    seconds = -math.log(_QUIETEST) / min(decay for _, decay, _ in _PARTIALS[kind])
    samples = [sample(index / _RATE) for index in range(int(_RATE * seconds))]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


class Sounds(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._effects: dict[str, Any] = {}
        self._folder = QTemporaryDir()
        quiet = qInstallMessageHandler(lambda *_: None)  # a machine without sound needs no message
        try:
            from PyQt6.QtMultimedia import QMediaDevices, QSoundEffect

            for kind in _PARTIALS if self._folder.isValid() and QMediaDevices.audioOutputs() else ():
                path = Path(self._folder.filePath(f"{kind}.wav"))
                write_sound(path, kind)
                self._effects[kind] = effect = QSoundEffect(self)
                effect.setSource(QUrl.fromLocalFile(str(path)))
        except (ImportError, OSError):
            self._effects.clear()  # without a sound library or room for the files, play goes on in silence
        finally:
            qInstallMessageHandler(quiet)

    def play(self, kind: str) -> None:
        if effect := self._effects.get(kind):
            effect.play()
