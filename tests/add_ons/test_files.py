"""The add-ons that are folders of files, and what all downloads have in common."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from frontend.add_ons import installing, placing
from frontend.add_ons.catalogue import catalogue, size_text
from frontend.add_ons.tasks import InstallAddOn
from frontend.config.add_on_folders import add_on_folder, record_path
from frontend.library.listener import Listener
from frontend.library.requests import Where
from frontend.message import PotezaError
from frontend.remote.download import system_trust
from frontend.ui.services.workers import LibraryJob
from tests.add_ons.helpers import files_of, install, laid, refusal, remove, state, table
from tests.add_ons.host import PIECES, SVG, Host, digest, sums
from tests.helpers import LONG, POTEZA, only_on, public
from tests.remote.certificate import server_context
from tests.stores import run

OLD = {"KQvK.rtbw": table(1), "KQvK.rtbz": table(2, ".rtbz")}
NEW = {"KQvK.rtbw": table(3), "KQvK.rtbz": table(4, ".rtbz")}
MERIDA = dict.fromkeys(PIECES["chess"], SVG)
HALF = len(NEW["KQvK.rtbz"]) // 2


@pytest.fixture
def update(host):
    """One version of the tables is installed, and the host has another."""
    host.offer("syzygy", OLD)
    install("syzygy")
    host.offer("syzygy", NEW)
    host.asked.clear()
    return host


def starts(host, name):
    return [start for path, start in host.asked if path.endswith(name)]


def test_every_address_is_https_and_every_file_is_pinned_or_has_a_digest():
    for one in catalogue().values():
        assert all(address.startswith("https://") for address in (one.address, one.digest_list or one.address))
        assert one.digest_list or one.kind == "engine" or re.search("/[0-9a-f]{40}/", one.address)
    assert [one.family for one in catalogue().values() if one.kind == "pieces"] == ["chess"] * 6 + ["shogi"] * 3


def test_sizes_are_written_as_on_a_download_page():
    sizes = map(size_text, (38_000, 999_600, 11_600_000, 1_800_000_000))
    assert list(sizes) == ["38 kB", "1.0 MB", "12 MB", "1.8 GB"]


@pytest.mark.parametrize("name", [name for name in catalogue() if name not in ("stockfish", "games", "puzzles")])
def test_the_makers_real_files_are_installed_and_removed(host, home, name):
    add_on = catalogue()[name]
    folder = public(
        f"pieces/{add_on.family}/{name[7:]}" if add_on.kind == "pieces" else name.replace("openings", "eco")
    )
    host.offer(name, files := {path.name: path.read_bytes() for path in folder.iterdir()})
    assert "has been installed" in install(name) and files_of(name) == files
    assert "has been removed" in remove(name) and not state(name).is_installed
    assert not [path for path in (home / "add-ons").rglob("*") if path.is_file()]
    assert "has been installed" in install(name, folder) and files_of(name) == files


def test_maia_has_its_digests_from_the_catalogue(host, tmp_path):
    host.offer("maia", files := dict.fromkeys(catalogue()["maia"].digests, b"another network"))
    assert "maia-1100.pb.gz is damaged" in refusal("maia")
    assert "is damaged" in refusal("maia", laid(tmp_path / "in", files | {"sha256sums.txt": sums(files)}))


def test_the_command_lists_without_fetching_and_gives_the_terms_first(host, capsys):
    listed = run(capsys, "add-ons", "list").out
    assert all(name in listed for name in catalogue()) and "Ronald de Man" in listed and not host.asked
    said = run(capsys, "add-ons", "install", "Merida", status=1)
    assert re.search("38 kB.*GPL-2.0-or-later.*Marroquin.*\n.*does not have wK.svg", said.err) and not said.out
    host.offer("pieces-merida", MERIDA)
    assert "has been installed" in run(capsys, "add-ons", "install", "pieces-merida").out
    assert "Merida: installed" in run(capsys, "add-ons", "list").out
    assert "has been removed" in run(capsys, "add-ons", "remove", "merida").out
    assert "Choose from: stockfish, maia" in run(capsys, "add-ons", "remove", "../games", status=1).err


def test_only_tables_of_up_to_five_pieces_are_fetched_and_only_once(host):
    host.offer("syzygy", OLD | {"KQRvKR.rtbw": table(5), "KQRvKRR.rtbw": table(6), "notes.txt": b"x"})
    shares = []
    install("syzygy", progress=lambda progress: shares.append(progress.share or 0))
    assert sorted(files_of("syzygy")) == ["KQRvKR.rtbw", *OLD] and shares == sorted(shares) and shares[-1] == 1
    assert "up to date" in install("syzygy")
    (add_on_folder("syzygy") / "KQvK.rtbz").write_bytes(b"damaged")
    install("syzygy")
    assert files_of("syzygy")["KQvK.rtbz"] == OLD["KQvK.rtbz"]
    assert (len(starts(host, "KQvK.rtbw")), len(starts(host, "KQvK.rtbz"))) == (1, 2)


def test_tables_from_a_folder_add_to_the_others(update, tmp_path):
    install("syzygy", laid(tmp_path / "in", more := {"KRvK.rtbw": table(7)}))
    assert files_of("syzygy") == OLD | more and not update.asked
    assert "not a whole Syzygy table" in refusal("syzygy", laid(tmp_path / "in", {"KRvK.rtbw": table(7)[:-5]}))


@pytest.mark.parametrize("can_link", [True, False])
def test_an_update_keeps_the_tables_that_the_user_has_put_among_the_others(update, tmp_path, monkeypatch, can_link):
    def refuse(*arguments):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not can_link:
        monkeypatch.setattr(os, "link", refuse)
    laid(add_on_folder("syzygy"), own := {"KQRvKRR.rtbw": table(6), "KRvK.rtbw": b"damaged"})
    install("syzygy")
    assert files_of("syzygy") == NEW | own
    laid(add_on_folder("syzygy") / "seven", {"KQRRvKRR.rtbw": b"mine"})
    install("syzygy", laid(tmp_path / "in", OLD))
    assert (add_on_folder("syzygy") / "seven/KQRRvKRR.rtbw").read_bytes() == b"mine"
    assert (add_on_folder("syzygy") / "KQvK.rtbw").read_bytes() == OLD["KQvK.rtbw"]


def test_a_page_in_the_place_of_a_file_does_not_replace_its_downloaded_part(update):
    update.cut_off("KQvK.rtbz")
    refusal("syzygy")
    update.takes_ranges, update.files["/tables/standard/3-4-5-dtz/KQvK.rtbz"] = False, b"<html>Log in</html>"
    assert "KQvK.rtbz is damaged" in refusal("syzygy")
    update.takes_ranges = True
    update.offer("syzygy", NEW)
    install("syzygy")
    assert starts(update, "KQvK.rtbz")[-1] == HALF


def test_a_single_cut_is_mended_at_once(update):
    update.cut_off("KQvK.rtbz", 1)
    install("syzygy")
    assert files_of("syzygy") == NEW and starts(update, "KQvK.rtbz") == [0, HALF]


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_download_that_stays_cut_off_goes_on_next_time(update, home, takes_ranges):
    update.takes_ranges = takes_ranges
    update.cut_off("KQvK.rtbz")
    assert "has been cut off. The next try" in refusal("syzygy") and state("syzygy").is_unfinished
    install("syzygy")
    assert files_of("syzygy") == NEW and not state("syzygy").is_unfinished
    assert starts(update, "KQvK.rtbw") == [0] and starts(update, "KQvK.rtbz")[-1] == HALF * takes_ranges
    assert len(list(home.rglob("*.rtbz*"))) == 1


@pytest.mark.parametrize("change", ["on the disk", "at the host"])
def test_a_part_that_no_longer_fits_is_fetched_anew(update, home, change):
    update.cut_off("KQvK.rtbz")
    refusal("syzygy")
    newest = NEW | ({"KQvK.rtbz": table(9, ".rtbz")} if change == "at the host" else {})
    update.offer("syzygy", newest)
    if change == "on the disk":
        next(home.rglob("*.part")).write_bytes(bytes(HALF))
    install("syzygy")
    assert files_of("syzygy") == newest


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (404, "does not have KQvK.rtbz"),
        (429, "too many requests"),
        (503, "error 503"),
        (table(8, ".rtbz"), "KQvK.rtbz is damaged"),
        (NEW["KQvK.rtbz"] + b"more", "larger than it should be"),
        ("http://127.0.0.1:1/KQvK.rtbz", "does not use HTTPS"),
        ("/tables/standard/3-4-5-dtz/KQvK.rtbz", "error 302"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, int | str) else "bytes",
)
def test_a_failure_names_its_cause_and_leaves_the_old_version(update, answer, cause):
    update.files["/tables/standard/3-4-5-dtz/KQvK.rtbz"] = answer
    assert cause in refusal("syzygy")


def test_a_host_that_is_away_or_misnamed_leaves_nothing_behind(monkeypatch):
    assert "The link to 127.0.0.1:1 has failed" in refusal("maia") and not any(state("maia"))
    monkeypatch.setenv("POTEZA_DOWNLOAD_URL", "127.0.0.1:1")
    assert "must begin with https://" in refusal("maia")


@pytest.mark.parametrize(
    ("name", "file", "data", "cause"),
    [
        ("pieces-merida", "bN.svg", b"<html><body>Log in</body></html>", "bN.svg is not an SVG picture"),
        ("pieces-merida", "bN.svg", SVG[:-3], "bN.svg is not an SVG picture"),
        ("pieces-merida", "bN.svg", SVG + b" " * 2**21, "larger than it should be"),
        ("openings", "a.tsv", b"<html>", "a.tsv holds no opening names"),
    ],
    ids=range(4),
)
def test_a_file_of_another_kind_is_refused(host, name, file, data, cause):
    host.offer(name, MERIDA | {file: data})
    assert cause in refusal(name) and not state(name).is_installed


def test_a_folder_must_have_every_file(tmp_path):
    assert "no such file or folder" in refusal("pieces-merida", tmp_path / "in")
    assert "holds none of the files" in refusal("pieces-merida", laid(tmp_path / "in", {}))
    assert "lacks these files: bP.svg." in refusal("pieces-merida", laid(tmp_path / "in", dict([*MERIDA.items()][:-1])))


def test_the_files_are_found_in_inner_folders_and_beside_one_of_them(tmp_path):
    top = laid(tmp_path / "in", {})
    laid(laid(top / "piece", {}) / "celtic", dict.fromkeys(MERIDA, SVG + b" "))
    assert "holds none of the files of “Merida”, such as wK.svg" in refusal("pieces-merida", top)
    laid(top / "piece/Merida", MERIDA)
    for place in (top, top / "piece/Merida/bQ.svg"):
        install("pieces-merida", place)
        assert files_of("pieces-merida") == MERIDA
        remove("pieces-merida")
    for inner, (name, data) in zip(("wdl", "dtz"), OLD.items(), strict=True):
        laid(top / inner, {name: data, "SHA256SUMS": sums({name: data})})
    install("syzygy", top)
    assert files_of("syzygy") == OLD
    remove("syzygy")
    laid(top / "wdl", {"KQvK.rtbw": NEW["KQvK.rtbw"]})
    assert "is damaged" in refusal("syzygy", top)


@pytest.mark.parametrize(
    "line",
    ["{} *my tables/KQvK.rtbw", "SHA256 (KQvK.rtbw) = {}", r"SHA256  {}  C:\Tables\KQvK.rtbw", '"{}","KQvK.rtbw"'],
)
def test_a_list_of_digests_counts_whichever_tool_has_written_it(tmp_path, line):
    folder = laid(tmp_path / "in", NEW | {"sha256sums.txt": line.format(digest(OLD["KQvK.rtbw"]).upper()).encode()})
    assert "KQvK.rtbw is damaged" in refusal("syzygy", folder)
    assert "has been installed" in install("syzygy", laid(folder, OLD))


def test_opening_names_are_installed_only_if_every_line_can_be_used(tmp_path):
    text = "eco\tname\tpgn\r\nC20\tKing's Pawn Game\t1. e4 e5\r\n"
    folder = laid(tmp_path / "in", dict.fromkeys(catalogue()["openings"].files, text.encode("utf-16")))
    assert "has been installed" in install("openings", folder)
    assert "c.tsv, line 3" in refusal("openings", laid(folder, {"c.tsv": f"{text}C40\tCut\t1. e4 e5 2. Nf".encode()}))


def test_a_full_disk_is_not_blamed_on_the_folder_that_is_read(tmp_path, home, monkeypatch):
    def copy(source, target):
        raise OSError(errno.ENOSPC, "No space left on device", str(source), None, str(target))

    monkeypatch.setattr(shutil, "copyfile", copy)
    assert f"Cannot save {home / 'add-ons'}" in refusal("pieces-merida", laid(tmp_path / "in", MERIDA))


def test_free_space_is_checked_before_anything_is_fetched(update, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=51 * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    assert "has only 51 MB free" in refusal("syzygy") and not starts(update, ".rtbw")


@only_on(sys.platform == "linux", "the system's certificates can be replaced only where OpenSSL keeps them")
def test_without_a_mirror_only_a_trusted_https_site_is_used(host, tmp_path, monkeypatch):
    monkeypatch.delenv("POTEZA_DOWNLOAD_URL")
    site = Host()
    site.socket = server_context(pem := tmp_path / "site.pem").wrap_socket(site.socket, server_side=True)
    add_on = catalogue()["pieces-merida"]._replace(address=f"https://127.0.0.1:{site.server_port}/")
    site.files = host.files = {f"/{name}": SVG for name in MERIDA}
    with site:
        try:
            with pytest.raises(PotezaError, match="certificate"):
                installing.install(add_on, None, Listener())
            monkeypatch.setenv("SSL_CERT_FILE", str(pem))
            system_trust.cache_clear()
            installing.install(add_on, None, Listener())
            assert files_of(add_on.name) == MERIDA and state(add_on.name).is_outdated
            site.files["/wK.svg"] = f"{host.url}/wQ.svg"
            for insecure in (add_on, add_on._replace(address=f"{host.url}/")):
                with pytest.raises(PotezaError, match="does not use HTTPS"):
                    installing.install(insecure, None, Listener())
        finally:
            system_trust.cache_clear()
    assert not host.asked


def test_a_second_install_is_turned_away_and_a_killed_one_goes_on(update):
    update.stall("KQvK.rtbz")
    with subprocess.Popen([*POTEZA, "add-ons", "install", "syzygy"], stderr=subprocess.DEVNULL) as first:
        try:
            assert update.has_stalled.wait(LONG / 1000)
            assert "already being installed" in refusal("syzygy")
            update.offer("pieces-merida", MERIDA)
            assert "has been installed" in install("pieces-merida")
        finally:
            first.kill()
    assert files_of("syzygy") == OLD
    install("syzygy")
    assert files_of("syzygy") == NEW and starts(update, "KQvK.rtbw") == [0]


def test_the_windows_job_shows_progress_and_can_be_cancelled(update, qtbot, home):
    update.rate = 2 * 10**6  # The worker tells of its progress ten times a second.
    update.stall("KQvK.rtbz")
    (job := LibraryJob(None)).start(Where(home), InstallAddOn("syzygy"))
    qtbot.waitUntil(lambda: update.has_stalled.is_set() and job.progress.share is not None, timeout=LONG)
    job.cancel()
    assert files_of("syzygy") == OLD and state("syzygy").is_unfinished
    with qtbot.waitSignal((job := LibraryJob(None)).done, timeout=LONG) as done:
        job.start(Where(home), InstallAddOn("syzygy"))
    assert "has been installed" in str(done.args[0]) and files_of("syzygy") == NEW


@pytest.mark.parametrize("is_update", [False, True])
def test_the_disk_has_one_whole_version_at_every_step(host, home, monkeypatch, is_update):
    """What a kill would leave is what the disk holds between two steps."""
    if is_update:
        laid(home / "add-ons", {})
        laid(home / "add-ons/syzygy", OLD)
    host.offer("syzygy", NEW)
    seen = []

    def watching(step):
        return lambda *arguments, **options: (step(*arguments, **options), seen.append(files_of("syzygy")))[0]

    for owner, name in ((Path, "rename"), (Path, "replace"), (Path, "mkdir"), (Path, "unlink"), (shutil, "rmtree")):
        monkeypatch.setattr(owner, name, watching(getattr(owner, name)))
    install("syzygy")
    before, change = OLD if is_update else None, seen.index(NEW)
    assert change > 5 and seen == [before] * change + [NEW] * (len(seen) - change)


def test_files_that_are_in_use_do_not_stop_an_update_or_a_removal(update, home, monkeypatch):
    """Windows lets nobody delete a running program, or a table that an engine has open."""
    with monkeypatch.context() as windows:
        windows.setattr(placing.shutil, "rmtree", lambda *arguments, **options: None)
        install("syzygy")
        assert files_of("syzygy") == NEW
        remove("syzygy")
        assert not state("syzygy").is_installed and len(list(home.rglob("KQvK.rtbw"))) == 2
    remove("maia")
    assert not list(home.rglob("KQvK.rtbw")) and not record_path("syzygy").exists()


def test_a_damaged_record_loses_nothing_and_a_later_one_is_left_alone(update):
    install("syzygy")
    record = json.loads(record_path("syzygy").read_bytes())
    record_path("syzygy").write_bytes(b'{"fol\xff')
    assert files_of("syzygy") == NEW and state("syzygy").is_installed
    record_path("syzygy").write_text(json.dumps(record | {"folder": "syzygy.9"}))
    remove("maia")
    record_path("syzygy").write_text(json.dumps(record))
    assert files_of("syzygy") == NEW
    record_path("syzygy").write_text(json.dumps(record | {"version": 2}))
    assert "later version of Poteza" in refusal("syzygy")
