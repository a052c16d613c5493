import pytest
from static_host import Host


@pytest.fixture
def host(tmp_path):
    (tmp_path / "site").mkdir()
    server = Host(tmp_path / "site")
    yield server
    server.stop()
