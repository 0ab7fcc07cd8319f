"""Makes sure that no engine outlives this process, however it ends.

On Unix each engine leads a process group, and a tiny guard process kills the groups when its input closes. On
Windows the engines join a job object, which the system ends when its last handle closes.
"""

import contextlib
import functools
import os
import signal
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import subprocess

if sys.platform == "win32":
    import ctypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p
    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101
    _jobs: dict[int, ctypes.c_void_p] = {}

    def watch(pid: int) -> None:
        job = _jobs[pid] = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        # This array stands for a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit fields.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = _KILL_ON_JOB_CLOSE
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = ctypes.c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        _kernel.AssignProcessToJobObject(job, process)
        _kernel.CloseHandle(process)

    def kill(pid: int) -> None:
        if job := _jobs.pop(pid, None):
            _kernel.CloseHandle(job)

    def freeze(pid: int, frozen: bool) -> None:
        """Does nothing, because Windows has no documented way to suspend a process."""

else:
    _GUARD = """
import os, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    try:
        os.killpg(group, 9)
    except OSError:
        pass
"""
    _watched: set[int] = set()

    @functools.cache
    def _guard() -> "subprocess.Popen[bytes]":
        import subprocess

        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # A Ctrl-C or a kill that is meant for our own group must not reach it.
        )

    def _toggle(pid: int) -> None:
        _watched.symmetric_difference_update({pid})
        with contextlib.suppress(OSError):
            if pipe := _guard().stdin:
                pipe.write(b"%d\n" % pid)

    def watch(pid: int) -> None:
        _toggle(pid)

    def freeze(pid: int, frozen: bool) -> None:
        if pid in _watched:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGSTOP if frozen else signal.SIGCONT)

    def kill(pid: int) -> None:
        """Ends a watched process and all that it started."""
        if pid in _watched:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            _toggle(pid)
