from pipeline._jobs import progress
from pipeline._jobs.progress import Progress


def test_log_lines_give_the_rate_since_the_first_result_and_the_time_left(monkeypatch, capsys):
    now = 0.0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with Progress("Grading", 1000) as shown:
        now = 9.0
        shown.advance(500)
        now = 29.0
        shown.advance(100)
    assert capsys.readouterr().err == "Grading: 600 of 1,000 deals, 5.0 a second, 0:01:20 left\n"


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress.sys.stderr, "isatty", lambda: True)
    with Progress("Grading [x]", 4) as shown:
        shown.advance()
        shown.advance()
    drawn = capsys.readouterr().err
    assert all(part in drawn for part in ("Grading [x]", "━", "2 of 4 deals", "left"))
