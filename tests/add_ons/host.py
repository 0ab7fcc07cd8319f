"""A stand-in for the hosts of all add-ons, on 127.0.0.1.

`python -m tests.add_ons.host [--port N] [--cut-off WORD] [--rate BYTES]` prints the value for `POTEZA_DOWNLOAD_URL`.
It serves the real files of `../shared/public` if that is there, and Debian's Stockfish packed as a release.
"""

import argparse
import contextlib
import hashlib
import io
import json
import lzma
import sys
import tarfile
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from frontend.add_ons.catalogue import catalogue
from frontend.library.storing.zstd import zstd

PUBLIC = Path(__file__).parents[3] / "shared/public"
RELEASES = "https://github.com/official-stockfish/Stockfish/releases/download"
NEW_ASSETS = [
    *(f"stockfish-linux-{kind}-universal.tar.gz" for kind in ("x86-64", "arm64")),
    *(f"stockfish-windows-{kind}-universal.zip" for kind in ("x86-64", "arm64")),
    "stockfish-macos-universal.tar.gz",
]
OLD_ASSETS = [
    *(
        f"stockfish-{system}-x86-64{build}{extension}"
        for system, extension in (("ubuntu", ".tar"), ("macos", ".tar"), ("windows", ".zip"))
        for build in ("", "-sse41-popcnt", "-avx2", "-bmi2", "-avx512")
    ),
    "stockfish-macos-m1-apple-silicon.tar",
    "stockfish-windows-armv8.zip",
    "stockfish-android-armv8.tar",
]
PIECES = {
    "chess": [f"{side}{piece}.svg" for side in "wb" for piece in "KQRBNP"],
    "shogi": [f"{side}{one}.svg" for side in "01" for one in "FU KY KE GI KI KA HI TO NY NK NG UM RY GY OU".split()],
}
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3" fill="red"/></svg>'


def digest(data):
    return hashlib.sha256(data).hexdigest()


def sums(files):
    return "".join(f"{digest(data)}  {name}\n" for name, data in files.items()).encode()


def packed(name, members):
    """Packs an archive of the kind that its name says. A member whose value is a text is a link to that place."""
    buffer = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for member, data in members.items():
                info = zipfile.ZipInfo(member)
                info.external_attr = (0o120777 if isinstance(data, str) else 0o100644) << 16
                archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    else:
        options = {"mode": "w:gz", "compresslevel": 1} if name.endswith(".gz") else {"mode": "w"}
        with tarfile.open(fileobj=buffer, **options) as archive:
            for member, data in members.items():
                info = tarfile.TarInfo(member)
                if isinstance(data, str):
                    info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def program_member(asset):
    return "stockfish/" + asset.split(".")[0] + (".exe" if "windows" in asset else "")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _head(self, status, length, **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": length} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def do_GET(self):
        host, path = self.server, urlsplit(self.path).path
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if host.takes_ranges else 0
        host.asked.append((path, start))
        body = host.files.get(path, 404)
        if isinstance(body, int | str):
            return self._head(body, 0) if isinstance(body, int) else self._head(302, 0, Location=body)
        if start and start >= len(body):
            return self._head(416, 0)
        ranges = {"Content_Range": f"bytes {start}-{len(body) - 1}/{len(body)}"} if start else {}
        self._head(206 if start else 200, len(body) - start, **ranges)
        end = len(body)
        if host.cuts and host.cut_word in path.rpartition("/")[2]:
            host.cuts, end = host.cuts - 1, max(start, len(body) // 2)
        with contextlib.suppress(OSError):
            step = host.rate // 10 or 2**20
            for place in range(start, end, step):
                self.wfile.write(body[place : min(end, place + step)])
                time.sleep(0.1 if host.rate else 0)
        if end < len(body):
            host.has_stalled.set()
            host.may_go_on.wait()
        return None


class Host(ThreadingHTTPServer):
    """`files` maps each path to its bytes, to an error's number, or to the address to which it redirects."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.files, self.asked = {}, []
        self.takes_ranges, self.rate = True, 0
        self.cut_word, self.cuts = "", 0
        self.has_stalled, self.may_go_on = threading.Event(), threading.Event()
        self.may_go_on.set()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *arguments):
        self.may_go_on.set()
        self.shutdown()
        self.server_close()

    def cut_off(self, word, times=2):
        """Ends the next answers for files so named at the file's middle. Poteza gets past a single cut by itself."""
        self.cut_word, self.cuts = word, times

    def stall(self, word):
        """Stops the next answer for a file with this word in its name at its middle, until `may_go_on` is set."""
        self.cut_off(word, 1)
        self.may_go_on.clear()

    def put(self, address, body):
        self.files[urlsplit(address).path] = body

    def offer(self, name, files):
        """Serves an add-on's files as its maker does, with the maker's lists."""
        add_on = catalogue()[name]
        for file, data in files.items():
            folder = {".rtbw": "3-4-5-wdl/", ".rtbz": "3-4-5-dtz/"}.get(Path(file).suffix, "")
            self.put(add_on.address + folder + file, data)
        if add_on.digest_list:
            self.put(add_on.digest_list, sums(files))
        if add_on.size_list:
            self.put(add_on.size_list, "".join(f"{len(data)}\t{file}\n" for file, data in files.items()).encode())

    def offer_release(self, tag, archives, **changes):
        """Serves a release of Stockfish as GitHub does. `changes` go into the description of each file."""
        assets = []
        for name, data in archives.items():
            self.put(address := f"{RELEASES}/{tag}/{name}", place := f"https://assets.invalid/{tag}/{name}?signed=1")
            self.put(place, data)
            asset = {"name": name, "size": len(data), "digest": f"sha256:{digest(data)}"}
            assets.append(asset | {"browser_download_url": address} | changes)
        self.put(catalogue()["stockfish"].address, json.dumps({"tag_name": tag, "assets": assets}).encode())

    def offer_stockfish(self, program, tag="sf_19", assets=NEW_ASSETS, **changes):
        members = {"stockfish/Copying.txt": b"GPL", "stockfish/src/main.cpp": b"//"}
        archives = {name: packed(name, members | {program_member(name): program}) for name in assets}
        self.offer_release(tag, archives, **changes)

    def offer_public(self):
        """Serves all but Stockfish from `../shared/public`. The broadcasts are masters' games, a month of 10 MB."""
        folders = {"maia": "maia", "openings": "eco", "syzygy": "syzygy"}
        for name, add_on in catalogue().items():
            folder = f"pieces/{add_on.family}/{name[7:]}" if add_on.kind == "pieces" else folders.get(name)
            if folder:
                self.offer(name, {path.name: path.read_bytes() for path in (PUBLIC / folder).iterdir()})
        puzzles = zstd.compress((PUBLIC / "lichess/puzzles.csv").read_bytes())
        self.offer("puzzles", {"lichess_db_puzzle.csv.zst": puzzles})
        with lzma.open(PUBLIC / "games/masters.pgn.xz") as file:
            months = [file.read(10**7).rpartition(b"[Event ")[0].partition(b"[Event ") for _ in range(3)]
        names = (f"lichess_db_broadcast_2026-{month:02}.pgn.zst" for month in range(1, 13))
        self.offer("games", {name: zstd.compress(b"".join(text[1:])) for name, text in zip(names, months)})  # noqa: B905


def main():
    from frontend.add_ons.stockfish import choose_archive

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument(
        "--cut-off", metavar="WORD", help="the first install of a file with this word in its name fails"
    )
    parser.add_argument("--rate", metavar="BYTES", type=int, default=0, help="send so many bytes a second")
    parser.add_argument("--stockfish", type=Path, default=Path("/usr/games/stockfish"))
    options = parser.parse_args()
    with Host(options.port) as host, contextlib.suppress(KeyboardInterrupt):
        host.rate = options.rate
        if options.stockfish.exists():
            host.offer_stockfish(options.stockfish.read_bytes(), assets=[choose_archive(NEW_ASSETS)])
        if PUBLIC.exists():
            host.offer_public()
        else:
            print(f"{PUBLIC} is absent, so the pieces are stand-ins and there is no other data.", file=sys.stderr)
            for add_on in (one for one in catalogue().values() if one.kind == "pieces"):
                host.offer(add_on.name, dict.fromkeys(PIECES[add_on.family], SVG))
        if options.cut_off:
            host.cut_off(options.cut_off)
        print(host.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
