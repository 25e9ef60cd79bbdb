import pickle
import subprocess
import sys

import pytest

from crescent_core import InputError, Position, deal
from crescent_core.deals import deal_id
from pipeline._errors import HintError
from pipeline._site_hint.hint import RUNNING_HINT, SiteHint
from tests.site_hint.hints import JAVASCRIPT_EXAMPLE, PYTHON_EXAMPLE

START = Position.start(deal(15))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "ended with status 3"),
        ("quit", "ended with status 0: it must answer line after line"),
        ("signal", "was killed by signal 9"),
        ("flood", "flooded its output: 'zzz"),
        ("two-lines", "more than one line"),
        ("Thinking...", "answered 'Thinking...', which is not like"),
        ("", "answered '', which is not like"),
        ('["R"]', "which is not like"),
        ('{"moves": ["R"]}', "which is not like"),
        ('{"move": "R"}', "which is not like"),
        pytest.param("[" * 5000, "which is not like", id="deep"),
        ('{"moves": "3-4"}', "'3-4', is not a move"),
        ('{"moves": "R 1>1"}', "illegal move, 1>1 in 'R 1>1'"),
        ("forgetful", "answered differently the second time"),
    ],
)
def test_a_fault_is_told_with_its_place_and_leaves_no_process(faulty, fault, message):
    with pytest.raises(HintError) as raised:
        SiteHint.of(faulty.command(fault))(START)
    text = str(pickle.loads(pickle.dumps(raised.value)))
    moves = text.partition("moves so far: ")[2].partition("\n")[0]
    assert message in text
    assert moves.endswith("R")
    for part in (deal_id(START.board), START.board, START.after(moves).board):
        assert part in text
    assert text.endswith("\\x1b[31mlast words")
    assert len(text) < 3500
    faulty.assert_all_end()


def test_a_hint_that_hangs_is_given_up(faulty, monkeypatch):
    monkeypatch.setenv("CRESCENT_HINT_SECONDS", "1")
    with pytest.raises(HintError, match=r"no answer in 1 s.*flush"):
        SiteHint.of(faulty.command("hang"))(START)


def test_chatter_on_standard_error_and_the_ways_of_windows_do_no_harm(faulty):
    assert SiteHint.of(faulty.command("chatty"))(START) == SiteHint.of(faulty.command())(START)


def test_copies_that_disagree_are_found_out(faulty):
    with pytest.raises(HintError, match="answered differently"):
        SiteHint.of(faulty.command("each-copy")).fingerprinted()


def test_a_worker_whose_program_is_another_is_found_out(faulty):
    hint = SiteHint.of(faulty.command()).fingerprinted()
    elsewhere = SiteHint.of(faulty.command('{"moves": ""}')).launch
    with pytest.raises(HintError, match="answered differently"):
        SiteHint(elsewhere, hint.fingerprint, hint.reference)(START)


def test_the_fingerprint_is_of_the_play_and_never_changes(faulty):
    same, other = (
        SiteHint.of(faulty.command(fault)).fingerprinted().fingerprint
        for fault in ("chatty", '{"moves": ""}')
    )
    assert same == "1c30a5fcea842570" != other


def test_an_idle_program_is_stopped_and_starts_again(faulty, monkeypatch):
    monkeypatch.setattr("pipeline._site_hint.hint._IDLE_SECONDS", 0.05)
    hint = SiteHint.of(faulty.command())
    game = hint(START)
    faulty.assert_all_end()
    assert hint(START) == game


def test_no_process_outlives_a_killed_worker(faulty):
    play = (
        "import sys; from crescent_core import Position, deal;"
        "from pipeline._site_hint.hint import SiteHint;"
        "SiteHint.of(sys.argv[1])(Position.start(deal(15)))"
    )
    with subprocess.Popen([sys.executable, "-c", play, faulty.command("hang")]) as worker:
        faulty.wait_until_one_hangs()
        worker.kill()
    faulty.assert_all_end()


@pytest.mark.parametrize(
    ("command", "message"),
    [(" ", "is empty"), ("node 'a", "No closing quotation"), ("no-such-hint", "cannot start")],
)
def test_a_command_that_cannot_run_is_refused(command, message):
    with pytest.raises(InputError, match=message):
        SiteHint.of(command)(START)


@pytest.mark.parametrize("seconds", ["soon", "0", "nan", "inf"])
def test_a_wrong_time_limit_is_refused(monkeypatch, seconds):
    monkeypatch.setenv("CRESCENT_HINT_SECONDS", seconds)
    with pytest.raises(InputError, match="CRESCENT_HINT_SECONDS must be"):
        SiteHint.of("hint")


@pytest.mark.parametrize("command", [JAVASCRIPT_EXAMPLE, PYTHON_EXAMPLE], ids=["js", "py"])
def test_the_examples_win_a_game(command):
    hint, starts = SiteHint.of(command), (Position.start(deal(15, n), 6) for n in range(1, 9))
    start, game = next((start, game) for start in starts if (game := hint(start)).won)
    RUNNING_HINT.stop()
    assert start.after(game.moves).won
