import threading

from tacit import urgency


def test_background_work_stops_until_an_urgent_answer_is_out(monkeypatch):
    monkeypatch.setattr(urgency, "LONGEST_PAUSE_SECONDS", 60)
    done = []
    background = threading.Thread(target=lambda: done.extend(urgency.politely(range(1234))))
    with urgency.urgently():
        background.start()
        background.join(0.1)
        assert (background.is_alive(), done) == (True, [])
        assert list(urgency.politely("ab")) == ["a", "b"]
    background.join(60)
    assert done == list(range(1234))
