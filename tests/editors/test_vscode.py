import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from coupled import (
    EDITED_ROW,
    HALF_DONE,
    LIBRARY,
    NEW,
    OLD,
    OTHER_HALF,
    PARSER,
    PRINTER,
    RENAMED,
    USERS,
    on_disk,
    renamed,
    write_history,
)
from planted import PLANTED
from scripted import TACIT, ScriptedRepository
from tacit.rules.measures import MEASURES
from workbench import running

LENS, PROBLEM, STATUS = ".codelens-decoration a", ".markers-panel .monaco-list-row", ".statusbar-item"
TOAST = ".notification-toast"


def added_lines(text):
    return "".join(text.splitlines(keepends=True)[EDITED_ROW : EDITED_ROW + 2])


@pytest.fixture(scope="session")
def vsix(program, checkout):
    program("code-server")
    client = checkout / "client-vscode"
    if not (client / "node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=client, check=True)
    subprocess.run([program("npm"), "run", "package"], cwd=client, check=True)
    return client / "tacit.vsix"


@pytest.fixture
def vscode(program, vsix, browser, tmp_path, home):
    def start(target, environment=home, **options):
        return running(program("code-server"), browser, vsix, tmp_path / "vscode", target, environment, **options)

    return start


def test_save_suggestion_jump_gone_then_a_concerns_lens_and_hovers(vscode, project):
    with vscode(project.root) as code:
        keyboard = code.page.keyboard
        code.see(STATUS, "Tacit")
        code.open(PARSER, EDITED_ROW + 1)
        code.save(added_lines(HALF_DONE))
        code.see(".squiggly-info")
        keyboard.press("Control+Home")
        code.see(LENS, f"Also change? {PRINTER}").click()
        code.see(".quick-input-list .monaco-list-row.focused", re.compile(rf"\d+% {PRINTER}"))
        keyboard.press("Escape")

        code.command("Source Control: Focus on You may also need to change View")
        code.row("printer.py")
        code.command("Tacit: Explain Suggestions")
        code.webview().get_by_text("Support empty").first.click()
        code.see(".multiDiffEditor", "NODE_EMPTY")
        code.command("View: Close All Editors")

        code.command("View: Focus Problems")
        code.see(PROBLEM, PRINTER)
        code.open(PARSER, EDITED_ROW + 1, 6)
        code.act("Go to")
        code.see(".tab.active", "printer.py")
        code.open(PRINTER, EDITED_ROW + 1)
        code.save(added_lines(OTHER_HALF))
        code.gone(PROBLEM)

        code.open(PARSER, 4, 7)
        code.hover("usually changes with")
        code.open("src/part_0.py", 3, 7)
        lens = code.see(LENS, "8 of 8 functions")
        code.hover("Raises if damaged")
        lens.click()
        code.see(".quick-input-box input[placeholder$=': 7 places']")
        keyboard.press("ArrowDown")
        code.see(".tab.active", "part_2.py")
        keyboard.press("Escape")
        code.see(".tab.active", "part_0.py")

        code.command("Explorer: Focus on Concerns View")
        concern = code.row("8 places in 8 files")
        concern.click()
        concern.get_by_label("Highlight Statements").click()
        code.see(".view-overlays [class*='TextEditorDecorationType']")
        code.see(".customview-tree .monaco-list-row[aria-level='2'][aria-expanded]", "part_3.py").click()
        code.row(PLANTED).click()
        code.see(".tab.active", "part_3.py")

        code.command("Tacit: Find Concern")
        code.see(".quick-input-list", "8 places")
        keyboard.type("digest check")
        code.see(".quick-input-list .monaco-list-row", "all 8 functions").click()
        code.see(".quick-input-box input[placeholder$=': 8 places']")
        keyboard.press("Escape")

        code.press_on_row("8 places in 8 files", "Rename")
        code.page.locator(".quick-input-box input").fill("Checksums")
        keyboard.press("Enter")
        code.press_on_row("Checksums", "Hide")
        code.gone(".customview-tree .monaco-list-row", "Checksums")
        code.see(TOAST, re.compile(r"Hid .* in tacit\.toml")).get_by_role("button", name="Undo").click()
        code.row("Checksums")


def test_rename_save_see_every_use_fix_and_one_undo(vscode, project):
    project.commit(RENAMED)
    with vscode(project.root) as code:
        keyboard = code.page.keyboard
        code.see(STATUS, "Tacit")
        code.open(LIBRARY, 1, 6)
        keyboard.press("Control+d")
        code.save(NEW)
        code.command("View: Focus Problems")
        code.see(PROBLEM, OLD)
        code.until(lambda: code.page.locator(PROBLEM, has_text=re.compile(r"\.py\[Ln \d")).count() == 6)

        keyboard.press("Alt+n")
        code.see(STATUS, "1 of 6")
        code.see(".squiggly-hint")
        code.act("in all 6 places")
        code.gone(PROBLEM)
        code.until(lambda: on_disk(project) == renamed(*RENAMED))

        keyboard.press("Control+z")
        code.until(lambda: code.page.locator(".tab.dirty").count() == len(USERS))
        code.command("File: Save All Files")
        code.until(lambda: on_disk(project) == renamed(LIBRARY))
        code.see(PROBLEM, OLD)

        code.command("Tacit: Explain Suggestions")
        why = code.webview()
        why.get_by_text(f"{USERS[2]}:5").wait_for()
        with code.page.expect_event("load"):
            code.command("Developer: Reload Window")
        why.get_by_text(f"{USERS[2]}:5").click()
        code.see(STATUS, "Ln 5,")
        code.see(".editor-group-container.active .tab.active", "résumé 1%.py")
        project.git("checkout", "--", ".")
        why.get_by_text("Nothing has changed").wait_for()


def test_the_status_bar_restarts_serves_a_file_from_elsewhere_and_names_a_problem(vscode, project, tmp_path):
    project.write({PARSER: HALF_DONE})
    (outside := tmp_path / "outside.txt").write_text("text\n")
    (program := tmp_path / "program").write_text(f"#!{sys.executable}\nimport absent\n")
    program.chmod(0o755)
    (machine := tmp_path / "vscode" / "Machine").mkdir(parents=True)
    (machine / "settings.json").write_text(json.dumps({"tacit.server.path": str(program)}))
    with vscode(project.root) as code:
        assert "Traceback" not in code.see(TOAST, "does not run as Tacit's server").inner_text()
        shutil.copy(TACIT, program)
        code.see(STATUS, "Tacit").click()

        code.open(str(outside))
        code.see(STATUS, re.compile(r"Tacit \d")).click()
        code.see(".quick-input-list", PRINTER)
        code.page.keyboard.press("Escape")

        project.write({"tacit.toml": "eagernes = 1\n"})
        code.see(f"{STATUS}[id*='tacit'] .codicon-warning").click()
        code.see(TOAST, re.compile("(?=.*eagernes)(?=.*Show Logs)"))


def test_the_settings_offer_every_measure(checkout):
    manifest = json.loads((checkout / "client-vscode" / "package.json").read_text(encoding="utf-8"))
    assert manifest["contributes"]["configuration"]["properties"]["tacit.measure"]["enum"] == sorted(MEASURES)


def test_several_roots_with_settings_of_their_own(vscode, project, tmp_path):
    other = write_history(ScriptedRepository(tmp_path / "other"), target="src/writer.py")
    project.commit({"tacit.toml": 'algorithm = "tarmaq"\nmeasure = "lift"\n'})
    other.commit({"tacit.toml": "lenses = false\n", ".vscode/settings.json": '{"tacit.lenses": true}'})
    for each in (project, other):
        each.write({PARSER: HALF_DONE})
    both = tmp_path / "both.code-workspace"
    both.write_text(json.dumps({"folders": [{"path": "project"}, {"path": "other"}]}))

    with vscode(both) as code:
        code.see(STATUS, "Tacit")
        code.command("View: Focus Problems")
        # No confidence is above 1, so VS Code's default measure has not overridden the file's.
        code.see(PROBLEM, f"{PRINTER} (score 2")
        code.see(PROBLEM, "src/writer.py").dblclick()
        code.see(".squiggly-info")
        code.page.keyboard.press("Control+Home")
        code.see(LENS, "src/writer.py")

        project.commit()
        code.gone(PROBLEM, PRINTER)
        code.command("Tacit: Restart Server")
        project.git("reset", "-q", "HEAD~")
        code.see(PROBLEM, PRINTER)


def test_a_missing_server_is_installed_with_one_click(vscode, program, project, home, tmp_path):
    folders = [folder for folder in home["PATH"].split(os.pathsep) if not (Path(folder) / "tacit").exists()]
    environment = {
        **home,
        "PATH": os.pathsep.join([*folders, str(Path(program("uv")).parent)]),
        "UV_TOOL_BIN_DIR": str(tmp_path / "bin"),
        "UV_CACHE_DIR": os.environ.get("UV_CACHE_DIR", str(Path.home() / ".cache" / "uv")),
    }
    project.write({PARSER: HALF_DONE})

    with vscode(project.root, environment) as code:
        code.see(".notification-toast", "not installed").get_by_role("button", name="Install").click()
        code.see(STATUS + " .codicon-info")
        code.open(PARSER)
        code.see(LENS, PRINTER)
    assert (tmp_path / "bin" / "tacit").exists()


def test_it_starts_only_once_the_folder_is_trusted(vscode, project):
    with vscode(project.root, settings={"security.workspace.trust.startupPrompt": "never"}, trusted=False) as code:
        code.see(STATUS, "Restricted Mode")
        code.open(PARSER)
        code.command("Workspaces: Manage Workspace Trust")
        trust = code.see(".workspace-trust-editor .monaco-button", "Trust")
        assert not (project.root / ".git" / "tacit").exists()
        assert code.page.locator(STATUS, has_text="Tacit").count() == 0

        trust.click()
        code.see(STATUS, "Tacit")
