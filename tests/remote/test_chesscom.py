"""Chess.com's months that have moved, are gone or fail, and the certificates that a sync trusts."""

import json
import sys
import threading

import pytest
import truststore

from frontend.message import PotezaError
from frontend.remote import chesscom, download
from tests.helpers import only_on
from tests.library.helpers import command, count, pgn
from tests.library.test_sync import Site, site  # noqa: F401
from tests.remote.certificate import server_context

# ruff: noqa: F811 (the fixture is imported)

BASE = "/pub/player/ana/games"


def fill(site, months=3):
    site.months = {
        f"2025/{one:02}": [{"uuid": str(one), "pgn": pgn(), "rules": "chess"}] for one in range(1, months + 1)
    }


def fetch(state):
    gaps = []
    return "".join(game.id for game in chesscom.new_games("Ana", "", state, gaps.append)), gaps


def test_a_moved_month_is_followed_at_the_configured_address(site):
    fill(site)
    site.special[f"{BASE}/2025/02"] = 301, b"", {"Location": "https://elsewhere.invalid/pub/moved"}
    site.special["/pub/moved"] = 200, json.dumps({"games": site.months["2025/02"]}).encode(), {}
    assert fetch({}) == ("123", [])


def test_a_month_that_is_gone_is_told_once(site):
    fill(site)
    site.special[f"{BASE}/2025/02"], state = (410, b"{}", {}), {}
    games, [gap] = fetch(state)
    assert games == "13" and gap.is_for_good and "2025/02" in str(gap.message)
    assert fetch(json.loads(json.dumps(state))) == ("", [])


@pytest.mark.parametrize(
    "answer", [(404, b"{}", {}), (500, b"", {}), (200, b"<html>", {}), (301, b"", {"Location": f"{BASE}/2025/02"})]
)
def test_a_month_that_fails_is_named_and_asked_for_until_it_comes(site, answer):
    fill(site, 2)
    state = {}
    assert fetch(state) == ("12", [])
    fill(site, 5)
    site.special[f"{BASE}/2025/02"] = answer
    games, [gap] = fetch(state)
    assert games == "345" and not gap.is_for_good and "2025/02" in str(gap.message)
    site.special.clear()
    assert fetch(state) == ("2", [])


def test_a_refusal_of_all_requests_ends_the_sync(site):
    fill(site)
    site.special[f"{BASE}/2025/02"] = 429, b"", {}
    with pytest.raises(PotezaError, match="too many requests"):
        fetch({})
    assert site.asked[-1][0].endswith("/02")


def test_the_command_names_a_missing_month_and_keeps_the_others(site):
    fill(site)
    site.special[f"{BASE}/2025/02"] = 404, b"{}", {}
    assert "2025/02" in command("sync", "chesscom", "Ana", status=1).stderr and count() == 2


@only_on(sys.platform == "linux", "the system's certificates can be replaced only where OpenSSL keeps them")
def test_the_systems_certificates_decide(tmp_path, monkeypatch):
    with Site() as site:
        site.socket = server_context(pem := tmp_path / "site.pem").wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        fill(site)
        monkeypatch.setenv("POTEZA_CHESSCOM_URL", f"https://127.0.0.1:{site.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            with pytest.raises(PotezaError, match="certificate"):
                fetch({})
            monkeypatch.setenv("SSL_CERT_FILE", str(pem))
            download.system_trust.cache_clear()
            assert fetch({}) == ("123", []) and isinstance(download.system_trust(), truststore.SSLContext)
        finally:
            download.system_trust.cache_clear()
            site.shutdown()
