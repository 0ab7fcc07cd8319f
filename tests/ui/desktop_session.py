"""A private Linux desktop for one test: an X server, a session bus and the accessibility bus, all on local sockets."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSlot
from PyQt6.QtDBus import QDBusConnection, QDBusMessage, QDBusVariant

from tests.helpers import LONG, POTEZA, missing

_LAUNCHER = "/usr/libexec/at-spi-bus-launcher"
_STATUS = "org.a11y.Bus", "/org/a11y/bus"
# This bus knows no services, so that it can start none of the computer's own.
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={folder}/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>
"""


def call(bus, service, path, interface, method, *arguments):
    message = QDBusMessage.createMethodCall(service, path, interface, method)
    message.setArguments(arguments)
    answer = bus.call(message)
    assert answer.type() is QDBusMessage.MessageType.ReplyMessage, answer.errorMessage()
    return answer.arguments()


class DesktopSession(QObject):
    """It listens on the accessibility bus as a screen reader does, and types with the X server's keyboard."""

    def __init__(self, qtbot, stack: contextlib.ExitStack):
        super().__init__()
        for name in ("Xvfb", "xdotool", "dbus-daemon", _LAUNCHER):
            if not shutil.which(name):
                missing(f"needs {name} to be installed")
        self.heard, self.sources = [], set()
        self._qtbot, self._stack = qtbot, stack
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # A socket's path must be short.
        own = ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS")
        self.env = {
            name: value for name, value in os.environ.items() if name not in own and "ACCESSIBILITY" not in name
        }
        self.env |= {"XDG_RUNTIME_DIR": str(folder), "GSETTINGS_BACKEND": "memory", "QT_QPA_PLATFORM": "xcb"}
        screen = self._start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1100x750x24")
        self.env["DISPLAY"] = ":" + screen.stdout.readline().strip()
        (folder / "bus.conf").write_text(_BUS_CONFIG.format(folder=folder), "utf-8")
        daemon = self._start("dbus-daemon", f"--config-file={folder}/bus.conf", "--nofork", "--print-address")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = address = daemon.stdout.readline().strip()
        self._session = self._connect(address)
        self._start(_LAUNCHER, "--launch-immediately")
        self.wait(lambda: self._session.interface().isServiceRegistered(_STATUS[0]).value())
        self._bus = self._connect(*call(self._session, *_STATUS, "org.a11y.Bus", "GetAddress"))
        assert self._bus.connect("", "", "org.a11y.atspi.Event.Object", "Announcement", self._on_announcement)
        registry = "org.a11y.atspi.Registry"
        call(self._bus, registry, "/org/a11y/atspi/registry", registry, "RegisterEvent", "object:announcement")

    def _start(self, *command):
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True, start_new_session=True)
        self._stack.enter_context(process)
        self._stack.callback(os.killpg, process.pid, signal.SIGTERM)
        return process

    def _connect(self, address):
        self._stack.callback(QDBusConnection.disconnectFromBus, address)
        return QDBusConnection.connectToBus(address, address)

    @pyqtSlot(QDBusMessage)
    def _on_announcement(self, message):
        self.heard.append(message.arguments()[3])
        self.sources.add((message.service(), message.path()))

    def role_of(self, source):
        return call(self._bus, *source, "org.a11y.atspi.Accessible", "GetRoleName")[0]

    def start_screen_reader(self):
        """Does what Orca does when it starts."""
        for name in ("IsEnabled", "ScreenReaderEnabled"):
            arguments = "org.a11y.Status", name, QDBusVariant(True)
            call(self._session, *_STATUS, "org.freedesktop.DBus.Properties", "Set", *arguments)

    def open_poteza(self, *arguments):
        self.poteza = self._start(*POTEZA, *arguments)
        self.xdotool("search", "--sync", "--onlyvisible", "--name", "Poteza$", "windowfocus", "--sync")

    def has_loaded(self, library):
        return library in Path(f"/proc/{self.poteza.pid}/maps").read_text("utf-8")

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *arguments], env=self.env, check=True, timeout=LONG / 1000)

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=LONG)

    def expect(self, text):
        """Waits until a text has been announced, and forgets it and all that was announced before it."""

        def is_heard():
            assert text in " ".join(self.heard), self.heard

        self._qtbot.waitUntil(is_heard, timeout=LONG)
        self.heard = [" ".join(self.heard).partition(text)[2]]
