"""Serves the web game to this machine alone."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

from crescent_core.errors import InputError
from pipeline._drawing.links import LOOPBACK
from pipeline._messages import telling
from pipeline._store.folder import open_folder
from pipeline._store.guard import is_web_export

from .exports import Request, write_export

# Some systems map .js to text/plain, and browsers refuse to run such a module.
_TYPES = {".js": "text/javascript", ".svg": "image/svg+xml", ".json": "application/json"}


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = _TYPES

    def send_head(self) -> BinaryIO | None:
        # An export may share its folder with .git and the like.
        path = unquote(self.path.partition("?")[0])
        if "/." not in f"/{path}":
            with suppress(ValueError):  # No file has such a name: a null, half a surrogate pair.
                return super().send_head()
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def list_directory(self, path: Any) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for every request would bury the address."""


class _Server(ThreadingHTTPServer):
    # A page asks for all its modules at once.
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


@contextmanager
def game_server(folder: Path, port: int, request: Request) -> Iterator[ThreadingHTTPServer]:
    """A listening server for a web export, or for a data folder, which is exported on the spot."""
    with tempfile.TemporaryDirectory(prefix="crescent-") as preview:
        if not is_web_export(folder):
            stored = open_folder(folder)
            with telling(False):
                write_export(stored, request.change_to(stored), Path(preview), request)
            folder = Path(preview)
        try:
            server = _Server((LOOPBACK, port), partial(_Handler, directory=str(folder)))
        except OSError as error:
            raise InputError(
                f"port {port} cannot be used ({error.strerror}): choose another with --port, "
                "or any free one with --port 0"
            ) from None
        with server:
            yield server
