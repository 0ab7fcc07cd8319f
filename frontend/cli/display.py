"""Checks beforehand that Qt can open a window, because Qt aborts the process when it cannot.

`python -m frontend.cli.display` prints the command that installs what is missing, for `./run`.
"""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

from frontend.message import PotezaError

# Each library's package for apt, dnf and pacman.
_BASIC = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
} | {
    f"libxcb-{name}.so.{version}": (f"libxcb-{name}{version}", "libxcb", "libxcb")
    for name, version in (("randr", 0), ("shape", 0), ("shm", 0), ("sync", 1), ("xfixes", 0), ("xkb", 1))
}
_INSTALLERS = {"apt-get": "apt-get install -y", "dnf": "dnf install -y", "pacman": "pacman -S --needed --noconfirm"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing(libraries: dict[str, tuple[str, str, str]]) -> list[str]:
    return [library for library in libraries if not _loads(library)]


def install_command(missing: list[str]) -> str:
    import shutil

    installer = next((name for name in _INSTALLERS if shutil.which(name)), "apt-get")
    packages = {(_BASIC | _X11)[library][list(_INSTALLERS).index(installer)] for library in missing}
    return f"{_INSTALLERS[installer]} {' '.join(sorted(packages))}"


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a server that has just lost its only client resets, and would refuse Qt.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _has_plugin(platform: str) -> bool:
    spec = importlib.util.find_spec("PyQt6")
    folder = Path(spec.origin).parent / "Qt6/plugins/platforms" if spec and spec.origin else None
    return not (folder and folder.is_dir()) or any(folder.glob(f"libq{platform}*"))


def require_display() -> None:
    if sys.platform != "linux":
        return
    platforms = [name.split(":")[0] for name in os.environ.get("QT_QPA_PLATFORM", "").split(";") if name]
    if platforms and not any(map(_has_plugin, platforms)):
        raise PotezaError("Qt has no platform “{name}”. Unset QT_QPA_PLATFORM.", name=platforms[0])
    socket = Path(os.environ.get("XDG_RUNTIME_DIR", "")) / (os.environ.get("WAYLAND_DISPLAY") or "/no wayland")
    wayland = socket.exists() and platforms[:1] != ["xcb"]
    needs_x11 = not wayland and all(name.startswith(("xcb", "wayland")) for name in platforms)
    if missing := _missing(_BASIC | _X11 if needs_x11 else _BASIC):
        raise PotezaError(
            "Qt needs system libraries that are missing: {names}. Install them with:\n  sudo {command}",
            names=", ".join(missing),
            command=install_command(missing),
        )
    if needs_x11 and not (os.environ.get("DISPLAY") and _x_server_answers()):
        raise PotezaError(
            "There is no display to open the window on (DISPLAY is “{display}”). Start Poteza from a desktop, or use a"
            " command that needs none: see poteza --help.",
            display=os.environ.get("DISPLAY", ""),
        )


if __name__ == "__main__" and sys.platform == "linux" and (_lacking := _missing(_BASIC | _X11)):
    print(install_command(_lacking))
