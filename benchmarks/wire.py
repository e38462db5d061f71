"""The least of an editor: it talks to a language server over stdio, and notes when each message arrives."""

import json
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

import psutil

PATIENCE = 900
CAPABILITIES = {
    "experimental": {"tacitStatus": True},
    "textDocument": {"codeLens": {}, "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
    "workspace": {"codeLens": {"refreshSupport": True}},
    "window": {"workDoneProgress": True},
}


class Wire:
    def __init__(self, command, root):
        self.root = root
        self._replies = {}
        self._number = 0
        self._token = None
        self._writing = threading.Lock()
        self._news = threading.Condition()
        self.status, self._status_time = {}, 0.0
        self.launched = time.perf_counter()
        self._process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, daemon=True).start()
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=CAPABILITIES)
        self.initialized = time.perf_counter()

    def __enter__(self):
        self.notify("initialized")
        return self

    def __exit__(self, *failure):
        self.close()

    def close(self):
        self._process.stdin.close()
        self._process.wait()

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        """The seconds until the reply."""
        self._number += 1
        reply = self._replies[self._number] = Future()
        start = time.perf_counter()
        self._send(id=self._number, method=method, params=params)
        return reply.result(PATIENCE) - start

    def until(self, holds):
        """When the status arrived of which this holds."""
        with self._news:
            ended = self._news.wait_for(
                lambda: "problem" in self.status or (self.status and holds(self.status)), PATIENCE
            )
            if not ended or "problem" in self.status:
                raise RuntimeError(f"the server gave no answer: {self.status.get('problem', 'it took too long')}")
            return self._status_time

    def document(self, path):
        return {"uri": (self.root / path).as_uri()}

    def open(self, path):
        text = (self.root / path).read_text(errors="replace")
        self.notify(
            "textDocument/didOpen", textDocument={**self.document(path), "languageId": "", "version": 0, "text": text}
        )

    def save(self, path, content):
        """When the save was sent."""
        changes = [{"text": content.decode(errors="replace")}]
        self.notify(
            "textDocument/didChange", textDocument={**self.document(path), "version": 1}, contentChanges=changes
        )
        (self.root / path).write_bytes(content)
        start = time.perf_counter()
        self.notify("textDocument/didSave", textDocument=self.document(path))
        return start

    def cancel_progress(self):
        """As a user would cancel the long work that shows next."""
        self.until(lambda status: status["concernsVersion"] or "activity" in status)
        while "activity" in self.status:
            time.sleep(0.2)
            token, self._token = self._token, None
            if token:
                self.notify("window/workDoneProgress/cancel", token=token)

    def megabytes(self):
        """Resident, in the server and then in each of its children."""
        return self._of_each_process(lambda process: process.memory_info().rss / 1e6)

    def cpu_seconds(self):
        return sum(self._of_each_process(lambda process: sum(process.cpu_times()[:4])))

    def _of_each_process(self, measure):
        server, found = psutil.Process(self._process.pid), []
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                found.append(measure(process))
        return found

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing, suppress(ValueError):
            self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._process.stdin.flush()

    def _listen(self):
        stream = self._process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            message = json.loads(stream.read(int(header.split(b":")[1])))
            now = time.perf_counter()
            if "error" in message:
                self._replies.pop(message["id"]).set_exception(RuntimeError(message["error"]["message"]))
            elif "method" not in message:
                self._replies.pop(message["id"]).set_result(now)
            elif "id" in message:
                self._token = (message.get("params") or {}).get("token", self._token)
                self._send(id=message["id"], result=None)
            elif message["method"] == "tacit/status" and message["params"]["projects"]:
                with self._news:
                    self.status, self._status_time = message["params"]["projects"][0], now
                    self._news.notify_all()
        for reply in self._replies.values():
            reply.set_exception(RuntimeError("the server has ended"))
        with self._news:
            self.status = {**self.status, "problem": "it has ended"}
            self._news.notify_all()
