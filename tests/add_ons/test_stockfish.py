"""Choosing, unpacking and checking Stockfish, and its place in the engine list."""

import gzip
import platform
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from frontend.add_ons import stockfish
from frontend.add_ons.archives import unpack
from frontend.add_ons.catalogue import catalogue
from frontend.add_ons.stockfish import Processor, choose_archive
from frontend.config.add_on_folders import add_on_folder
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.message import PotezaError
from tests.add_ons.helpers import files_of, install, laid, refusal, remove, state
from tests.add_ons.host import NEW_ASSETS, OLD_ASSETS, digest, packed, program_member
from tests.helpers import IS_WINDOWS, list_engines, only_on, program
from tests.stores import run

ASSET = choose_archive(NEW_ASSETS)
MODERN = ("sse4_1", "popcnt", "avx2", "bmi2")
with_scripts = only_on(not IS_WINDOWS, "the stand-in program is a shell script")


def script(comment):
    return f"#!/bin/sh\n# {comment}\nexec {program('stockfish')}\n".encode()


@pytest.fixture
def unchecked(monkeypatch):
    """Spares a test the engine check, and lists the programs that it would have run."""
    programs = []
    monkeypatch.setattr(stockfish, "check_program", lambda folder: programs.append(folder))
    return programs


@pytest.mark.parametrize(
    ("system", "machine", "processor", "old", "new"),
    [
        ("Linux", "x86_64", Processor(MODERN), "ubuntu-x86-64-bmi2.tar", "linux-x86-64-universal.tar.gz"),
        ("Linux", "x86_64", Processor(MODERN, "AuthenticAMD", 23), "ubuntu-x86-64-avx2.tar", ""),
        ("Linux", "x86_64", Processor(MODERN, "AuthenticAMD", 25), "ubuntu-x86-64-bmi2.tar", ""),
        ("Linux", "x86_64", Processor(["sse4_1"]), "ubuntu-x86-64.tar", ""),
        ("Linux", "aarch64", None, None, "linux-arm64-universal.tar.gz"),
        ("Linux", "riscv64", None, None, None),
        ("Windows", "AMD64", Processor(MODERN[:2]), "windows-x86-64-sse41-popcnt.zip", "windows-x86-64-universal.zip"),
        ("Windows", "ARM64", None, "windows-armv8.zip", "windows-arm64-universal.zip"),
        ("Darwin", "arm64", None, "macos-m1-apple-silicon.tar", "macos-universal.tar.gz"),
        ("Darwin", "x86_64", Processor(MODERN[:3]), "macos-x86-64-avx2.tar", "macos-universal.tar.gz"),
        ("FreeBSD", "amd64", Processor(MODERN), None, None),
    ],
)
def test_the_build_suits_the_computer(monkeypatch, system, machine, processor, old, new):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(stockfish, "this_processor", lambda: processor)
    for assets, expected in ((OLD_ASSETS, old), (NEW_ASSETS, new)):
        if expected is None:
            with pytest.raises(PotezaError, match=f"no program that runs on this computer .{system}"):
                choose_archive(assets)
        elif expected:
            assert choose_archive(assets) == f"stockfish-{expected}"


@only_on(sys.platform == "linux" and platform.machine() == "x86_64", "it compares with Linux's flags")
def test_this_processors_flags_are_found():
    listed = set(Path("/proc/cpuinfo").read_text().split())
    assert set(stockfish.this_processor().flags) & set(MODERN) == listed & set(MODERN)


@with_scripts
def test_stockfish_is_checked_and_then_analyses_until_it_is_removed(host, home, capsys):
    engines = EngineList()
    engines.save(EngineSpec("Stockfish", ("stockfish",), ("uci",), {"Hash": "32"}), "Stockfish")
    host.offer_stockfish(script("first"))
    assert "Stockfish 19 has passed the engine check" in run(capsys, "add-ons", "install", "stockfish").out
    spec = engines.strongest("chess")
    assert spec.arguments() == [str(home / "add-ons/stockfish/stockfish")] and spec.options == {"Hash": "32"}
    assert sorted(files_of("stockfish")) == ["Copying.txt", "stockfish"] and "up to date" in install("stockfish")

    host.offer_stockfish(b"#!/bin/sh\nexit 132\n", "sf_20")
    assert "has not passed the engine check" in refusal("stockfish")
    assert state("stockfish") == (True, "19", False, False)

    host.offer_stockfish(script("second"), "sf_21")
    install("stockfish")
    assert b"second" in Path(spec.arguments()[0]).read_bytes() and state("stockfish").release == "21"
    remove("stockfish")
    assert spec.arguments() == [program("stockfish")] and not list(home.rglob("Copying.txt"))


def test_the_users_own_stockfish_keeps_its_name(host, home, unchecked):
    list_engines(home, own := EngineSpec("Stockfish", (sys.executable,), ("uci",)))
    engines = EngineList()
    host.offer_stockfish(b"program")
    install("stockfish")
    assert engines.strongest("chess") == own
    assert Path(engines.named("Stockfish (official)").arguments()[0]).parent == add_on_folder("stockfish")
    remove("stockfish")
    assert engines.named("Stockfish (official)") is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"digest": None}, "gives no digest"),
        ({"digest": "md5:" + "0" * 32}, "gives no digest"),
        ({"digest": "sha256:" + "0" * 64}, "is damaged or has been changed"),
        ({"browser_download_url": "http://127.0.0.1:1/stockfish.zip"}, "does not use HTTPS"),
        ({"size": "large"}, "does not understand"),
        ({"name": f"../{ASSET}"}, "no program that runs on this computer"),
    ],
)
def test_a_program_that_cannot_be_verified_is_not_run(host, unchecked, monkeypatch, changes, cause):
    monkeypatch.setattr(stockfish, "this_processor", lambda: Processor(MODERN))
    host.offer_stockfish(b"program", **changes)
    assert cause in refusal("stockfish") and not unchecked


def test_an_answer_that_is_no_release_is_refused(host):
    host.put(catalogue()["stockfish"].address, b"<html>Log in</html>")
    assert "does not understand" in refusal("stockfish")


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_an_archive_in_a_folder_needs_its_digest_too(tmp_path, unchecked, encoding):
    folder = laid(tmp_path / "in", {ASSET: (data := packed(ASSET, {program_member(ASSET): b"program"}))})
    assert f"{ASSET}.sha256" in refusal("stockfish", folder)
    (folder / "sha256sums.txt").write_text(f"# Digests\r{digest(b'other')} *{ASSET}\r", encoding)
    assert "is damaged" in refusal("stockfish", folder) and not unchecked
    (folder / f"{ASSET}.sha256").write_text(f"sha256:{digest(data).upper()}\r\n", encoding)
    assert "has passed" in install("stockfish", folder) and (folder / ASSET).exists()


@pytest.mark.parametrize("name", ["one.zip", "one.tar", "one.tar.gz"])
def test_an_archive_writes_only_the_wanted_plain_files(tmp_path, name):
    folder, archive = laid(tmp_path / "out", {}), tmp_path / name

    def unpacked(members):
        archive.write_bytes(members if isinstance(members, bytes) else packed(name, members))
        unpack(archive, {"a/program": folder / "program"}, 1000)
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    assert unpacked({"a": str(tmp_path), "a/program": str(archive), "a/other": b"x"}) == {}
    for outside in ("../outside", "a/../../outside", "..\\outside", str(tmp_path / "outside"), "C:outside"):
        with pytest.raises(PotezaError, match="outside its folder"):
            unpacked({outside: b"x"})
    with pytest.raises(PotezaError, match=r"past the limit of 1\.0 kB"):
        unpacked({"a/other": bytes(600), "a/program": bytes(600)})
    with pytest.raises(PotezaError, match="cannot be unpacked"):
        unpacked(packed(name, {"a/program": b"x"})[:40])
    assert unpacked({"a/program": b"right"}) == {"program": b"right"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", name, "out"]


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_header_of_any_size_is_not_read_into_memory(tmp_path, kind):
    header = tarfile.TarInfo("name")
    header.type, header.size = kind, 2**50
    (archive := tmp_path / "huge.tar.gz").write_bytes(gzip.compress(header.tobuf(tarfile.GNU_FORMAT)))
    with pytest.raises(PotezaError, match="a header is too long"):
        unpack(archive, {}, 10**6)


def test_an_archive_without_the_program_is_refused(host, unchecked):
    host.offer_release("sf_19", {ASSET: packed(ASSET, {program_member(ASSET): sys.executable})})
    assert "does not hold the program" in refusal("stockfish") and not unchecked and not any(state("stockfish"))


def test_a_backup_leaves_add_ons_out_and_a_restore_leaves_them_alone(host, tmp_path, capsys, unchecked, monkeypatch):
    host.offer_stockfish(b"program")
    install("stockfish")
    EngineList().save(EngineList().named("Stockfish").with_options({"Hash": "32"}), "Stockfish")
    run(capsys, "backup", backup := tmp_path / "backup.zip")
    with zipfile.ZipFile(backup) as archive:
        assert not any("add-ons" in name or b"add-ons" in archive.read(name) for name in archive.namelist())
    run(capsys, "restore", backup)
    assert Path(EngineList().strongest("chess").arguments()[0]).read_bytes() == b"program"
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "other"))
    run(capsys, "restore", backup)
    assert EngineList().strongest("chess").arguments() and EngineList().named("Stockfish").options == {"Hash": "32"}
