from coupled import HALF_DONE, PARSER, PRINTER, write_history
from tacit.workspace.live import history
from tacit.workspace.live.board import Board
from tacit.workspace.live.concerns import LiveConcerns
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.symbols import LiveSymbols


def handed_over(root):
    """Each workspace that saves would be answered from, with its change, as a project opens."""
    found = []

    class Recording(LiveSuggestions):
        def adopt(self, workspace, change, read_at):
            found.append((workspace, change))

    board = Board(lambda: None)
    symbols, concerns = LiveSymbols(board), LiveConcerns(root, board)
    suggestions = Recording(board, symbols)
    live = history.LiveHistory(root, board, suggestions, symbols, concerns)
    live.caught_up().result(120)
    board.closed = True
    for part in (live, suggestions, symbols, concerns):
        part.close()
    return found


def test_a_cold_start_answers_from_the_newest_commits_first_and_a_warm_one_from_all(repo, monkeypatch):
    monkeypatch.setattr(history, "SKETCH_DEPTH", 10)
    write_history(repo).write({PARSER: HALF_DONE})

    (sketch, change), (whole, _) = handed_over(repo.root)
    assert (sketch.history.unread, whole.history.unread) == (16, 0)
    assert sketch.suggest(change).suggestions[0].path == PRINTER

    ((warm, _),) = handed_over(repo.root)
    assert warm.history.unread == 0
