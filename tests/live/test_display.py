from dataclasses import replace

from coupled import HALF_DONE, KINDS, LONER, PARSER, parser
from tacit.findings.records import Answer, Suggestion
from tacit.workspace.live.display import Dismissals, steadied
from tacit.workspace.workspace import Workspace

PLACE = Suggestion("b.py", None, 1, 0.5, False, "", (), PARSER, (29, 30), key="leftover of hunter2")


def test_an_alert_neither_blinks_nor_wobbles_at_its_threshold():
    answer, seen = Answer((PARSER,), (), ()), []
    for score in (0.59, 0.61, 0.58, 0.63, 0.4):
        answer = steadied(answer, Answer((PARSER,), (replace(PLACE, score=score, alert=score >= 0.6),), ()))
        seen += [(each.score, each.alert) for each in answer.suggestions]
    assert seen == [(0.59, False), *[(0.61, True)] * 3, (0.4, False)]


def test_a_dismissal_hides_one_finding_for_as_long_as_its_cause(project, tmp_path):
    workspace, file = Workspace.open(project.root), tmp_path / "dismissed"
    tree, other = workspace.read_history().tree, replace(PLACE, key="another")

    def shown(text, *places):
        project.write({PARSER: text})
        answer, restarted = Answer((PARSER,), places, ()), Dismissals(file)
        restarted.expire(answer, workspace.change(), tree)
        return restarted.split(answer)[0].suggestions

    project.write({PARSER: HALF_DONE})
    Dismissals(file).add(Answer((), (PLACE,), ()).findings[0], workspace.change(), tree)
    assert "hunter2" not in file.read_text() and "parser" not in file.read_text()
    assert shown(HALF_DONE, PLACE, other) == (other,)

    assert shown("# Above.\n" * 20 + HALF_DONE.replace("MONEY)", "MON")) == ()
    assert shown(HALF_DONE, PLACE) == ()

    assert shown("# Only this is left.\n" + parser(KINDS)) == ()
    assert shown(HALF_DONE, PLACE) == (PLACE,)


async def test_a_dismissal_can_be_undone_and_outlives_the_server_but_not_a_commit(start, project):
    first = start(project.root)
    key = (await first.alert()).key
    first.dismiss(key)
    assert not first.alerts() and [each.best.key for each in first.state.dismissed] == [key]
    first.restore(key)
    assert first.alerts() and not first.state.dismissed
    first.dismiss(key)
    first.close()

    project.edit(LONER)
    project.git("commit", "-qm", "Another file", LONER)
    second = start(project.root)
    second.rebuild()
    await second.fresh_answer()
    assert [each.best.key for each in second.state.dismissed] == [key]
    second.close()

    project.commit()
    project.write({PARSER: parser([*KINDS, "money", "colour"])})
    third = start(project.root)
    assert (await third.fresh_answer()).suggestions and not third.state.dismissed
