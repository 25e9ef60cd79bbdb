import pytest

from pipeline._input import read_deals


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads text or bytes from a file called `deals`: the name must never decide the format."""
    monkeypatch.chdir(tmp_path)

    def read(content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "deals").write_bytes(data)
        return read_deals("deals", **options)

    return read
