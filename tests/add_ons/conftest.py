import pytest

from tests.add_ons.host import Host


@pytest.fixture
def host(home, monkeypatch):
    with Host() as host:
        monkeypatch.setenv("POTEZA_DOWNLOAD_URL", host.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield host
