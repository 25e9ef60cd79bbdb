from pipeline._jobs import progress
from pipeline._jobs.progress import with_progress


def test_log_lines_give_the_rate_since_the_first_result_and_the_time_left(monkeypatch, capsys):
    clock = [0.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[-1])
    results = (clock.append(moment) for moment in (8.0, 9.0, 12.0, 13.0))
    assert len(list(with_progress("Grading", results, 43))) == 4
    assert capsys.readouterr().err == "Grading: 3 of 43 deals, 0.5 a second, 0:01:20 left\n"


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress.sys.stderr, "isatty", lambda: True)
    assert list(with_progress("Grading [x]", "ab", 4)) == ["a", "b"]
    drawn = capsys.readouterr().err
    assert all(part in drawn for part in ("Grading [x]", "━", "2 of 4 deals", "left"))
