from tests.cli.running import crescent
from tests.input.samples import BOARDS


def test_a_name_cannot_command_the_terminal():
    text = f'name,board\n"[red]a\x1b[2J\nb",{BOARDS[0]}'
    assert crescent("play", "-", stdin=text).out.startswith(r"[red]a\x1b[2J\nb (d")
    assert crescent("play", "-", "--json", stdin=text).rows[0]["name"] == "[red]a\x1b[2J\nb"
