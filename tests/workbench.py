"""VS Code, as code-server in Chromium."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import TimeoutError as Timeout

PATIENCE = 90_000
SETTINGS = {
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
}


class Workbench:
    def __init__(self, page):
        self.page = page

    def see(self, selector, text=None):
        found = self.page.locator(selector, has_text=text).filter(visible=True).first
        found.wait_for()
        return found

    def gone(self, selector, text=None):
        self.page.locator(selector, has_text=text).filter(visible=True).first.wait_for(state="detached")

    def pick(self, query, label):
        """An editor that is still opening takes the focus, which closes the picker, so this tries again."""
        for attempts_left in reversed(range(PATIENCE // 5000)):
            self.page.keyboard.press("F1")
            try:
                self.page.locator(".quick-input-box input").fill(query, timeout=5000)
                self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click(timeout=5000)
                return
            except Timeout:
                if not attempts_left:
                    raise

    def command(self, title):
        self.pick(f">{title}", title)

    def open(self, path, line=1, column=1):
        name = path.rpartition("/")[2]
        self.pick(f"{path}:{line}:{column}", name)
        self.see(".tab.active", name)
        self.see(".statusbar-item", f"Ln {line}, Col {column}")

    def save(self, text):
        """Adds lines above the cursor's."""
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")
        self.see(".tab.active.dirty")
        self.page.keyboard.press("Control+s")
        self.gone(".tab.active.dirty")

    def hover(self, text):
        self.command("Show or Focus Hover")
        self.see(".monaco-hover", text)
        self.page.keyboard.press("Escape")

    def act(self, title):
        """Chooses a code action. The pointer is kept from the list until it moves, so this uses the keyboard."""
        self.page.keyboard.press("Control+.")
        self.see(".action-widget .monaco-list-row", title)
        while title not in self.see(".action-widget .monaco-list-row.focused").inner_text():
            self.page.keyboard.press("ArrowDown")
        self.page.keyboard.press("Enter")

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE / 1000
        while not holds():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(100)

    def press_on_row(self, text, button):
        self.row(text).hover()
        self.row(text).get_by_role("button", name=button).click()

    def webview(self):
        return self.page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def row(self, text):
        return self.see(".customview-tree .monaco-list-row", text)


@contextmanager
def running(code_server, browser, vsix, folder, target, environment, settings=(), trusted=True):
    """`folder` takes VS Code's own files. `target` is a folder or a .code-workspace file to open."""
    (folder / "User").mkdir(parents=True)
    (folder / "User" / "settings.json").write_text(json.dumps({**SETTINGS, **dict(settings)}))
    command = [code_server, "--user-data-dir", folder, "--extensions-dir", folder / "extensions"]
    # It needs the Node.js that was installed beside it. VSCODE_CLI keeps a login shell from replacing PATH.
    programs = os.pathsep.join([str(Path(code_server).parent), environment["PATH"]])
    environment = {**environment, "PATH": programs, "VSCODE_CLI": "1", "EXTENSIONS_GALLERY": "{}"}
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True, capture_output=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = folder / "output.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    context = browser.new_context(
        viewport={"width": 1200, "height": 720}, permissions=["clipboard-read", "clipboard-write"]
    )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (address := re.search(r"listening on (http://127\S+)", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto(f"{address[1]}?{'folder' if target.is_dir() else 'workspace'}={target}")
        try:
            yield Workbench(page)
        finally:
            page.screenshot(path=folder / "last.png")
    finally:
        context.close()
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
