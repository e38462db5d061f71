"""Two editors and a hook on one work tree, starting from no cache."""

import asyncio
import tomllib

from coupled import EDITED_ROW, HALF_DONE, PARSER, PRINTER


async def test_all_get_the_answer_and_share_a_decision(start, project):
    project.write({PARSER: HALF_DONE})
    hook = asyncio.to_thread(project.tacit, "suggest", "--hook")
    first, second, done = await asyncio.gather(start(project.root), start(project.root, profile="neovim"), hook)
    assert PRINTER in done.stdout and done.stderr == ""
    alerts = await asyncio.gather(first.alert(), second.alert())
    assert all(PRINTER in alert.message for alert in alerts)

    await first.choose(PARSER, EDITED_ROW, "Never suggest")
    await asyncio.gather(first.silence(), second.silence())
    assert tomllib.loads((project.root / "tacit.toml").read_text()) == {"muted": [[PARSER, PRINTER]]}
    assert project.tacit("suggest", "--hook").stdout == ""
