import os
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from pipeline._export.exports import Request
from pipeline._export.server import game_server


@contextmanager
def serving(folder):
    with game_server(folder, 0, Request("web")) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server.server_address
        finally:
            server.shutdown()
            thread.join()


def get(address, path):
    with closing(HTTPConnection(*address, timeout=10)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.getheader("Content-Type"), response.read()


@pytest.mark.parametrize("is_exported", [True, False])
def test_an_export_or_a_data_folder_is_served_on_loopback(export, data, is_exported):
    site = export("web")
    with serving(site if is_exported else data) as address:
        assert address[0] == "127.0.0.1"
        assert get(address, "/") == (200, "text/html", (site / "index.html").read_bytes())
        assert get(address, "/crescent/crescent.js")[:2] == (200, "text/javascript")
        assert get(address, "/data/index.json?v=1")[2] == (site / "data/index.json").read_bytes()


def test_serve_prints_its_address_and_cleans_up_when_stopped(grown, tmp_path):
    command = [Path(sys.executable).with_name("crescent"), "serve", "--data", grown, "--port", "0"]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = urlsplit(process.stdout.readline().strip())
            assert get((url.hostname, url.port), url.path)[0] == 200
            assert list(tmp_path.glob("*/index.html"))
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not list(tmp_path.iterdir())


def test_hidden_files_and_listings_are_not_served(export):
    site = export("web")
    (site / ".notes").write_text("mine")
    with serving(site) as address:
        for path in ("/.notes", "/%2Enotes", "/data/", "/missing"):
            assert get(address, path)[0] == 404


def test_a_path_that_no_file_can_have_is_not_found(export, capfd):
    site = export("web")
    capfd.readouterr()
    with serving(site) as address:
        for path in ("/%ed%a0%80", "/data/%ed%b0%80/x", "/%ff%fe", "/%00", "/" + "a" * 5000):
            assert get(address, path)[0] == 404
    assert capfd.readouterr().err == ""


def test_serve_explains_a_busy_port_and_a_wrong_folder(export, crescent, tmp_path):
    site = export("web")
    with serving(site) as address:
        assert "--port" in crescent("serve", site, "--port", address[1], status=2).err
    assert "holds no packs" in crescent("serve", tmp_path, "--port", 0, status=2).err
