"""What a draft keeps, whatever order its changes arrive in."""

import base64
import json
import time
from random import Random

import pytest

from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.files import bundled_path
from ruleboard.interpreter import load, loads
from ruleboard.interpreter.assist.colours import coloured
from ruleboard.interpreter.assist.patterns import PATTERNS
from ruleboard.interpreter.web.drafts import FIRST_DRAFT
from ruleboard.interpreter.web.manuscript import Manuscript, mark
from ruleboard.interpreter.web.service import Job, Service
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import Store

NAME = "0" * 16


class Desk:
    """One table in this process. Making a new service is a restart of the server."""

    def __init__(self, folder, *files, **request):
        self.store = Store(folder)
        self.restart(*files)
        reply = self.service.answer(Job("open", {"kind": "write", **request}, NAME))
        self.key = json.loads(reply.content)["token"][16:]

    def restart(self, *files):
        self.service = Service(Shelf.of(files), self.store)

    def do(self, verb, **body):
        return json.loads(self.service.answer(Job(verb, body, NAME, self.key)).content)

    @property
    def draft(self):
        return self.do("show")["draft"]


def versions(script):
    return {script.text, *(rival.text for rival in script.rivals)}


@pytest.mark.parametrize("seed", range(30))
def test_no_typed_word_is_lost_whatever_is_late_or_comes_twice(seed):
    rng, script = Random(seed), Manuscript("start", "start")
    pages = {name: {"text": "start", "base": mark("start"), "count": 0} for name in "ab"}
    posted, typed = [], set()
    for step in range(30):
        name = rng.choice("ab")
        page = pages[name]
        match rng.choice(["type", "type", "arrive", "look", "file", "restart"]):
            case "type":
                typed.add(word := f"w{step}")
                page.update(text=f"{page['text']} {word}", count=page["count"] + 1)
                posted.append((page["text"], page["base"], name, page["count"]))
            case "arrive" if posted:
                script.typed(*rng.choice(posted))
            case "look" if script.counts.get(name, 0) == page["count"]:
                page.update(text=script.text, base=mark(script.text))
            case "file":
                script.file_saved(f"file{step}")
            case "restart":
                script = Manuscript.restore(json.loads(json.dumps(script.saved())))
    for change in posted:
        script.typed(*change)
    assert typed <= {word for text in versions(script) for word in text.split()}


def test_a_page_that_has_not_heard_back_is_in_no_conflict_with_itself():
    script = Manuscript("a")
    script.typed("ab", mark("a"), "page", 1)
    script.typed("abc", mark("a"), "page", 2)
    script.typed("ab", mark("a"), "page", 1)
    assert versions(script) == {"abc"}


def test_an_edit_that_names_no_base_is_refused_from_a_page_that_is_out_of_date(tmp_path):
    desk = Desk(tmp_path)
    old = desk.do("show")["version"]
    desk.do("edit", text="game Newer", version=old)
    assert "moved on" in desk.do("edit", text="game Older", version=old)["error"]
    assert desk.draft["text"] == "game Newer"


def test_a_file_saved_while_the_server_was_stopped_waits_beside_the_typed_text(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text("game One")
    desk = Desk(tmp_path, path, game="mine.game")
    desk.do("edit", text="game Typed")
    path.write_text("game Saved Later")
    for _ in range(2):
        desk.restart(path)
        assert (desk.draft["text"], desk.draft["rival"]["text"]) == ("game Typed", path.read_text())


def test_a_draft_stored_without_its_files_path_still_follows_the_file(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text("game One")
    desk = Desk(tmp_path, path, game="mine.game")
    saved = json.loads(desk.store.path(NAME).read_text())
    released = ("name", "text", "on_disk", "options", "edition", "stamp", "trial")
    saved["table"] = {key: saved["table"][key] for key in released}
    desk.store.path(NAME).write_text(json.dumps(saved))
    path.write_text("game Second")
    desk.restart(path)
    assert (desk.draft["text"], desk.draft["file"]) == ("game Second", "same")


@pytest.mark.parametrize("name", ["my_game.game.txt", "my_game.txt", "my game.GAME", "my_game"])
def test_a_game_is_opened_whatever_its_name_ends_in(tmp_path, name):
    upload = base64.b64encode(f"# Mine\n\n{FIRST_DRAFT}".encode()).decode()
    draft = Desk(tmp_path, upload=upload, name=name).draft
    assert (draft["name"], draft["faults"]) == ("my_game.game", [])


@pytest.mark.parametrize("opening", [load, lambda path: Shelf.of([path])])
def test_a_file_that_an_editor_saved_as_text_is_pointed_out(tmp_path, opening):
    (tmp_path / "mine.game.txt").write_text(FIRST_DRAFT)
    with pytest.raises(GameFileError, match=r"mine\.game\.txt: take the \.txt off"):
        opening(tmp_path / "mine.game")


def test_a_name_is_made_fit_for_a_file_or_refused(tmp_path):
    desk = Desk(tmp_path, taken=["my_game.game", "my_game_2.game"])
    assert desk.draft["name"] == "my_game_3.game"
    assert desk.do("rename", name=" ../Big: hop? ")["draft"]["name"] == "Big_hop.game"
    assert "a letter or a digit" in desk.do("rename", name="?.game")["error"]
    assert "another draft" in desk.do("rename", name="b", taken=["b.game"])["error"]


@pytest.mark.parametrize("pattern", PATTERNS.values(), ids=PATTERNS)
def test_each_line_in_the_help_fits_the_first_draft(pattern):
    assert loads(f"{FIRST_DRAFT}\n{pattern}\n").start().moves


def test_colouring_keeps_every_character():
    lines = [*bundled_path("djambi").read_text("utf-8").split("\n"), '\t"open 😀', "\ufeff ?"]
    for line in lines:
        assert "".join(text for _, text in coloured(line)) == line


def test_a_study_is_for_a_drafts_author_and_says_why_it_failed(server):
    def study(table, kind):
        return f"/api/tables/{table.token}/studies/{kind}"

    draft = server.open(kind="write", name="bad", text="game Bad\nmay jmup")
    assert server.http.post(study(server.open("race.game"), "check")).status_code == 403
    assert server.http.post(study(draft, "nap")).status_code == 404
    status = server.http.post(study(draft, "rulebook")).json()
    while status["state"] == "running":
        time.sleep(0.1)
        status = server.http.get(study(draft, "rulebook")).json()
    assert status["state"] == "failed" and "bad.game" in status["error"]
