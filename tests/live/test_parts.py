import threading
from dataclasses import replace

from tacit.common.errors import TacitError
from tacit.findings.records import Answer, Suggestion
from tacit.workspace.live.board import Board
from tacit.workspace.live.lane import Lane
from tacit.workspace.live.steadiness import Steadiness

SUGGESTION = Suggestion("b.py", None, 1, 0.5, False, "", (), "a.py", (1, 1))


def test_jobs_of_one_key_collapse_while_the_lane_is_busy():
    lane, release, done = Lane("test"), threading.Event(), []
    lane.schedule("block", release.wait)
    for number in range(500):
        lane.schedule("save", lambda number=number: done.append(number))
    release.set()

    assert lane.ask(lambda: list(done)).result(60) == [499]
    lane.close()


def test_a_cancelled_task_ends_quietly_at_its_next_step():
    board, steps = Board(lambda: None), []
    with board.task("fitting") as progress:
        for step in range(3):
            progress("Fitting", step, 3)
            steps.append(step)
            board.cancel()

    assert (steps, board.state.problems, board.state.activity) == ([0], (), None)


def test_a_problem_stands_until_its_task_succeeds():
    board = Board(lambda: None)
    with board.task("reading"):
        raise TacitError("git is missing")
    with board.task("fitting"):
        raise KeyError
    with board.task("fitting"):
        assert len(board.state.problems) == 2

    assert board.state.problems == ("git is missing",)


def test_an_alert_neither_blinks_nor_wobbles_at_its_threshold():
    steadiness = Steadiness()

    def shown(score):
        answer = Answer(("a.py",), (replace(SUGGESTION, score=score, alert=score >= 0.6),), ())
        (suggestion,) = steadiness.present(answer).suggestions
        return suggestion.score, suggestion.alert

    assert [shown(score) for score in (0.59, 0.61, 0.58, 0.63, 0.4)] == [
        (0.59, False),
        *[(0.61, True)] * 3,
        (0.4, False),
    ]
