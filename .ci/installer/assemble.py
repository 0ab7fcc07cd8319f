"""Lays out what the installer carries. Usage: assemble.py PYTHON PACKAGES TARGET.

PYTHON is a conda environment for Windows, and PACKAGES holds Poteza and the wheels that it needs.
"""

import compileall
import json
import py_compile
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from launcher import write_program

HERE = Path(__file__).parent
UNUSED_IN_PYTHON = (
    "test",
    "idlelib",
    "tkinter",
    "turtle*",
    "site-packages",
    "__pycache__",
    "_test*",
    "_tkinter.*",
    "xx*",
)
# QtTest is here so that the tests can run on the very files that users get.
QT_MODULES = (
    *("Core", "Gui", "Widgets", "Svg", "Network", "WebSockets", "Multimedia", "PrintSupport", "Test"),
    *("Qml", "TextToSpeech"),
)
QT_PLUGINS = (
    *("platforms/qwindows", "platforms/qoffscreen", "iconengines/qsvgicon", "multimedia/windowsmediaplugin"),
    *("imageformats/qsvg", "imageformats/qjpeg", "imageformats/qgif", "imageformats/qico", "imageformats/qwebp"),
    "imageformats/qtiff",
    *("tls/qschannelbackend", "networkinformation/qnetworklistmanager"),
    # The tests speak through the mock voice.
    *("texttospeech/qtexttospeech_winrt", "texttospeech/qtexttospeech_sapi", "texttospeech/qtexttospeech_mock"),
)
# Announcements reach a screen reader through QtQuick, which imports the other three.
QML_MODULES = ("QtQuick", "QtQml", "QtQml/Models", "QtQml/WorkerScript")


def needed_libraries(users: Iterable[Path], folder: Path) -> set[Path]:
    """The DLLs in `folder` that these files load, directly or through each other."""
    offered = {file.name.lower(): file for file in folder.glob("*.dll")}
    needed, waiting = set[Path](), list(users)
    while waiting:
        headers = subprocess.check_output(["objdump", "-p", waiting.pop()], text=True, errors="replace")
        names = map(str.lower, re.findall(r"DLL Name: (\S+)", headers))
        # Windows 10 has the C library itself.
        new = {offered[name] for name in names if name in offered and not name.startswith(("api-ms-", "ucrt"))} - needed
        needed |= new
        waiting += new
    return needed


def copy_python(python: Path, runtime: Path) -> None:
    for name in ("Lib", "DLLs"):
        shutil.copytree(python / name, runtime / name, ignore=shutil.ignore_patterns(*UNUSED_IN_PYTHON))
    for pattern in ("python*.exe", "python*.dll", "vcruntime*.dll", "msvcp*.dll", "vcomp*.dll", "zlib.dll"):
        for file in python.glob(pattern):
            shutil.copy(file, runtime)
    for file in needed_libraries((runtime / "DLLs").glob("*.pyd"), python / "Library/bin"):
        if not (runtime / file.name).exists():
            shutil.copy(file, runtime / "DLLs")


def copy_licences(python: Path, target: Path) -> None:
    """Those of the wheels are in their own folders."""
    shutil.copy(HERE.parents[1] / "LICENSE", target / "LICENSE.txt")
    for record in (python / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        licences = Path(package["extracted_package_dir"]) / "info/licenses"
        if licences.is_dir() and package["name"] not in ("tk", "pip", "ucrt"):
            shutil.copytree(licences, target / "licenses" / package["name"])


def remove_unused_qt(pyqt: Path) -> None:
    kept = {pyqt / f"Qt{name}.pyd" for name in QT_MODULES} | {pyqt / f"Qt6/plugins/{name}.dll" for name in QT_PLUGINS}
    qml = [pyqt / "Qt6/qml" / name for name in QML_MODULES]
    kept |= {plugin for folder in qml for plugin in folder.glob("*.dll")}
    kept |= needed_libraries(kept, pyqt / "Qt6/bin") | {pyqt / "__init__.py", *pyqt.glob("sip.*.pyd")}
    kept |= {folder / "qmldir" for folder in qml} | {pyqt / "Qt6/translations/qt_sl.qm"}
    for path in sorted(pyqt.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.is_file() and path not in kept:
            path.unlink()


def write_commands(packages: Path, folder: Path) -> None:
    folder.mkdir()
    [poteza] = metadata.distributions(name="poteza", path=[str(packages)])
    for command in poteza.entry_points.select(group="console_scripts"):
        script = f"from {command.module} import {command.attr}\nraise SystemExit({command.attr}())\n"
        write_program(folder / f"{command.name}.exe", r"..\runtime\python.exe -I", script)


def assemble(python: Path, wheels: Path, target: Path) -> None:
    runtime = target / "runtime"
    packages = runtime / "Lib/site-packages"
    copy_python(python, runtime)
    copy_licences(python, target)
    # direct_url.json would name the folder in which the wheel was built.
    unused = shutil.ignore_patterns("tests", "direct_url.json", "uv_cache.json", ".lock", "*.lib")
    shutil.copytree(wheels, packages, ignore=unused)
    for scripts_for_unix in ("bin", "share"):
        shutil.rmtree(packages / scripts_for_unix)
    remove_unused_qt(packages / "PyQt6")
    for decoder in (packages / "cv2").glob("opencv_videoio_ffmpeg*.dll"):  # OpenCV loads it only to open a video.
        decoder.unlink()
    write_commands(packages, target / "bin")
    shutil.copy(HERE / "user_path.py", runtime)
    # Bytecode that is not checked against its source stays valid whatever times the installed files get.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(runtime / "Lib", quiet=1, workers=0, stripdir=target, invalidation_mode=unchecked):
        sys.exit("Some files could not be compiled.")


if __name__ == "__main__":
    assemble(*map(Path, sys.argv[1:]))
