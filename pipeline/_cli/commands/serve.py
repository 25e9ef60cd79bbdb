"""`crescent serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from pipeline._cli.options import DEFAULT_DATA, Data
from pipeline._drawing.links import DEFAULT_PORT, LOOPBACK
from pipeline._messages import tell


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="A web export or a data folder; else --data."),
    ] = None,
    data: Data = DEFAULT_DATA,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
) -> None:
    """Serve the web game to this machine."""
    from pipeline._export.server import game_server

    with game_server(folder or data, port) as server, suppress(KeyboardInterrupt):
        print(f"http://{LOOPBACK}:{server.server_port}/", flush=True)
        tell("Open that address to play. Ctrl-C stops the server.")
        server.serve_forever()
