"""Choosing the build of Stockfish that this computer can run, unpacking it and putting it through the engine check."""

import platform
import re
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from frontend.add_ons.archives import unpack
from frontend.config.commands import module_command
from frontend.config.engine_list import STOCKFISH
from frontend.config.i18n import current_language
from frontend.message import Message, PotezaError, excerpt

_MOST_UNPACKED = 600 * 10**6
_CHECK_SECONDS = 300
_EXTENSION = re.compile(r"\.(?:zip|tar|tar\.gz)\Z")
_AMD_WITH_SLOW_BMI2 = (21, 23)


class Processor(NamedTuple):
    flags: Collection[str]
    vendor: str = ""
    family: int = 0


def this_processor() -> Processor:
    import cpuinfo

    found = cpuinfo.get_cpu_info()
    return Processor(found.get("flags", ()), found.get("vendor_id_raw", ""), found.get("family", 0))


def _x86_builds(processor: Processor) -> list[str]:
    """Returns the builds that an x86 processor can run, the fastest first."""
    flags = {flag.replace("_", "").replace(".", "") for flag in processor.flags}
    has_slow_bmi2 = processor.vendor == "AuthenticAMD" and processor.family in _AMD_WITH_SLOW_BMI2
    can_run = {
        "x86-64-bmi2": {"bmi2", "avx2"} <= flags and not has_slow_bmi2,
        "x86-64-avx2": "avx2" in flags,
        "x86-64-sse41-popcnt": {"sse41", "popcnt"} <= flags,
        "x86-64": True,
    }
    return [build for build, is_possible in can_run.items() if is_possible]


def choose_archive(names: Collection[str]) -> str:
    """Picks from a release's files. Since Stockfish 19 one build adapts to any processor; before, each had its own."""
    offered = {_EXTENSION.sub("", name).removeprefix("stockfish-"): name for name in names if _EXTENSION.search(name)}
    system, machine = platform.system(), platform.machine().lower()
    kind = {"x86_64": "x86-64", "amd64": "x86-64", "aarch64": "arm64"}.get(machine, machine)
    new, old, arm = {
        "Linux": (f"linux-{kind}-universal", "ubuntu", ""),
        "Windows": (f"windows-{kind}-universal", "windows", "armv8"),
        "Darwin": ("macos-universal", "macos", "m1-apple-silicon"),
    }.get(system, ("", "", ""))
    if new in offered:
        return offered[new]
    for build in _x86_builds(this_processor()) if kind == "x86-64" else [arm] if kind == "arm64" else []:
        if name := offered.get(f"{old}-{build}"):
            return name
    raise PotezaError(
        "This release of Stockfish has no program that runs on this computer ({system}, {processor}).",
        system=system,
        processor=machine,
    )


def program_in(folder: Path) -> Path:
    return folder / (f"{STOCKFISH}.exe" if sys.platform == "win32" else STOCKFISH)


def unpack_program(archive: Path, folder: Path) -> None:
    """Writes the program, its licence and its list of authors to the folder."""
    program = program_in(folder)
    member = f"stockfish/{_EXTENSION.sub('', archive.name)}{program.suffix}"
    papers = {f"stockfish/{name}": folder / name for name in ("Copying.txt", "AUTHORS")}
    unpack(archive, {member: program} | papers, _MOST_UNPACKED)
    if not program.exists():
        raise PotezaError("The archive {file} does not hold the program {name}.", file=archive.name, name=member)
    program.chmod(0o755)


def check_program(folder: Path) -> None:
    """Runs `poteza engines check`, which needs Qt and so gets a process of its own."""
    program = str(program_in(folder))
    command = [*module_command("frontend"), "--language", current_language(), "engines", "check", program]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_CHECK_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        reason: Message | str = Message("It has not answered.")
    else:
        if not done.returncode:
            return
        reason = excerpt(done.stderr.decode(errors="replace"), 300)
    raise PotezaError("The new Stockfish has not passed the engine check. {reason}", reason=reason)
