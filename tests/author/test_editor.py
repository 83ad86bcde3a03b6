"""Talks to `ruleboard lsp` over its pipes, as an editor does."""

import json
import queue
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

PATIENCE = 60


class Editor:
    def __init__(self, process):
        self.process, self.inbox, self.ids = process, queue.Queue(), count(1)
        self.uri, self.text = None, ""
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        while header := self.process.stdout.readline():
            length = int(header.split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            self.inbox.put(json.loads(self.process.stdout.read(length)))

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, wanted):
        while not wanted(message := self.inbox.get(timeout=PATIENCE)):
            assert message.get("method") != "window/showMessage", message
        return message

    def ask(self, method, params):
        self.send(method, params, id=(number := next(self.ids)))
        return self.wait(lambda message: message.get("id") == number)["result"]

    def open(self, uri, text):
        self.uri, self.text, self.version = uri, text, next(self.ids)
        item = {"uri": uri, "languageId": "game", "version": self.version, "text": text}
        self.send("textDocument/didOpen", {"textDocument": item})

    def type(self, text):
        self.text, self.version = text, next(self.ids)
        item = {"uri": self.uri, "version": self.version}
        self.send(
            "textDocument/didChange", {"textDocument": item, "contentChanges": [{"text": text}]}
        )

    def diagnostics(self):
        message = self.wait(lambda m: m.get("params", {}).get("version") == self.version)
        return message["params"]["diagnostics"]

    def at(self, method, before):
        """Asks about the place just after the first `before`."""
        lines = self.text[: self.text.index(before) + len(before)].split("\n")
        place = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        params = {"textDocument": {"uri": self.uri}, "position": place}
        return self.ask(f"textDocument/{method}", params)


@pytest.fixture(scope="module")
def editor():
    command = [sys.executable, "-m", "ruleboard.interpreter.cli", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            client = Editor(process)
            found = client.ask(
                "initialize", {"processId": None, "rootUri": None, "capabilities": {}}
            )
            assert found["capabilities"]["positionEncoding"] == "utf-16"
            client.send("initialized", {})
            yield client
            client.ask("shutdown", None)
            client.send("exit", None)
            process.stdin.close()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


@pytest.fixture
def uri(home):
    return (home / "my variant.game").as_uri()


HEAD = "game V extends alquerques\n"


def test_errors_come_and_go_while_typing_in_utf16_columns(editor, uri):
    editor.open(uri, f"{HEAD}rule 𐐀: may jmup\r\n")
    [found] = editor.diagnostics()
    assert "did you mean 'jump'?" in found["message"]
    assert found["range"] == {
        "start": {"line": 1, "character": 13},
        "end": {"line": 1, "character": 17},
    }
    editor.type(f"{HEAD}rule 𐐀: may jump\r\n")
    assert editor.diagnostics() == []


def test_a_failing_example_follows_the_files_own_diagnostics(editor, uri):
    editor.open(uri, f'# one\u2028{HEAD}example "x":\n    moves 5\n')
    assert editor.diagnostics() == []
    [found] = editor.diagnostics()
    assert (found["code"], found["range"]["start"]["line"]) == ("example", 2)


def test_a_fault_in_a_parent_names_its_file_and_clears_on_saving(editor, uri, home):
    (home / "base.game").write_text(f"{HEAD}may jmup\n")
    editor.open(uri, "game V extends base\n")
    assert "base.game:2:5" in editor.diagnostics()[0]["message"]
    (home / "base.game").write_text(HEAD)
    editor.send("textDocument/didSave", {"textDocument": {"uri": (home / "base.game").as_uri()}})
    assert editor.diagnostics() == []


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("drop d", "duty", "jump"),
        ("rule x: never ", "huff", "duty"),
        ("rule x: never step when to in nei", "neighbours", "duty"),
        ("use actions: ", "slide", "when"),
    ],
)
def test_completion_fits_the_place(editor, uri, typed, offered, withheld):
    editor.open(uri, HEAD + typed)
    labels = {item["label"] for item in editor.at("completion", HEAD + typed)}
    assert offered in labels
    assert withheld not in labels


def test_hover_reads_back_in_plain_text(editor, uri):
    editor.open(uri, f'{HEAD}drop duty\n"![x](y) <b>"\nrule x: never step when to is a1\n')
    assert editor.at("hover", "nev")["contents"] == {
        "kind": "plaintext",
        "value": "You may never step to a1.",
    }
    assert "Jumping is compulsory." in editor.at("hover", "drop du")["contents"]["value"]
    assert "To step, move a disk" in editor.at("hover", "never st")["contents"]["value"]


@pytest.mark.parametrize(
    ("before", "file", "starts"),
    [
        ("extends ba", "base.game", "game Base"),
        ("drop du", "alquerques.game", "duty: must"),
        ("never ju", "actions.game", "jump(from"),
        ("when ov", "actions.game", "over = midpoint"),
        ("in neigh", "prelude.game", "neighbours(points"),
        ("neighbours(ho", "base.game", "home = "),
        ("& ow", "alquerques.game", "owing: bool"),
    ],
)
def test_definitions_are_found_across_files(editor, uri, home, before, file, starts):
    (home / "base.game").write_text("game Base extends alquerques\nregion home = {a1}\n")
    editor.open(
        uri, "game V extends base\ndrop duty\nnever jump when over in neighbours(home) & owing"
    )
    found = editor.at("definition", before)
    path, start = Path(url2pathname(urlparse(found["uri"]).path)), found["range"]["start"]
    line = path.read_text(encoding="utf-8").split("\n")[start["line"]]
    assert (path.name, line[start["character"] :][: len(starts)]) == (file, starts)


def test_formatting_replaces_the_text_unless_it_does_not_parse(editor):
    editor.open("untitled:one", 'GAME  "😀"')
    params = {"textDocument": {"uri": editor.uri}, "options": {"tabSize": 2, "insertSpaces": True}}
    [edit] = editor.ask("textDocument/formatting", params)
    assert (edit["newText"], edit["range"]["end"]) == ('game "😀"\n', {"line": 0, "character": 10})
    editor.type("may (")
    assert editor.ask("textDocument/formatting", params) is None


def test_every_place_in_a_half_typed_file_gets_an_answer(editor, uri):
    text = (
        f"{HEAD}def f(p) = f(p, q: 1) & g[p].h()\nreplace nothing: may zap or step when count()\n"
        "after any: for each p in {}: let z = top(); put(); then f by z\nrule x: may (\n"
    )
    editor.open(uri, text)
    assert editor.diagnostics()
    for end in range(len(HEAD), len(text), 3):
        assert isinstance(editor.at("completion", text[:end]), list)
        for method, key in (("hover", "contents"), ("definition", "range")):
            answer = editor.at(method, text[:end])
            assert answer is None or key in answer


def test_exit_without_shutdown_has_status_1():
    leave = json.dumps({"jsonrpc": "2.0", "method": "exit"})
    command = [sys.executable, "-m", "ruleboard.interpreter.cli", "lsp"]
    sent = f"Content-Length: {len(leave)}\r\n\r\n{leave}".encode()
    done = subprocess.run(command, input=sent, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (1, b"")
