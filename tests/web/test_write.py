"""The Write page, in a real browser."""

import re
import signal

import pytest
from web_browser import PHONE, click, press, watched
from web_server import Seat, Server

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
DUEL = f"""\
game "{MARKUP}"
option length: 3 | 4
board: grid length x 1
players left, right
piece disk
use actions: place
"{MARKUP} goes anywhere."
rule lay: may place
rule full: win when count(empty) == 0
"""


@pytest.fixture(scope="module")
def window(browser, server):
    """One for all these tests, since a window costs more than most of them."""
    with browser.new_context(reduced_motion="reduce") as context:
        yield from watched(context, server)


@pytest.fixture
def author(window, server):
    """A page in a browser that has no drafts yet."""
    yield window
    forget_everything(window, server)
    window.unroute_all()
    window.set_viewport_size({"width": 1280, "height": 720})


def forget_everything(page, server):
    page.goto(f"{server.address}/#/draft/none")
    page.locator("div.empty").wait_for()
    page.evaluate("localStorage.clear()")


def editor(page):
    return page.get_by_label("The game's text")


def begin(page, server, text=DUEL):
    table = server.open(kind="write", name="duel", text=text)
    page.goto(table.page)
    expect(editor(page)).to_have_value(text)
    return table


def write(page, text):
    editor(page).fill(text)
    expect(page.locator(".saving")).to_have_text("Saved")


def cut_off(page):
    page.route("**/api/**", lambda route: route.abort())


def test_a_file_saved_over_typed_text_keeps_both_and_asks(author, server):
    path = server.home / "edited.game"
    original = path.read_text()
    author.goto(f"{server.address}/#/write/edited.game")
    write(author, typed := original + "# typed\n")
    expect(author.locator(".follows")).to_contain_text("not in the file")
    path.write_text(saved := original + f"# {MARKUP}\n")
    expect(author.locator(".sides")).to_contain_text(re.compile("# typed.*# <img src=x"))
    expect(editor(author)).to_have_value(typed)
    press(author, "Use the file")
    expect(editor(author)).to_have_value(saved)
    press(author, "Choose again")
    author.get_by_role("button", name="Keep both").dblclick()
    expect(author.locator(".versions")).to_contain_text("as the draft edited_2.game")

    path.unlink()
    expect(author.locator(".follows")).to_contain_text("has been deleted")
    path.write_text(original)
    press(author, "Drafts", "tab")
    expect(author.locator(".drafts li")).to_have_count(2)
    press(author, "edited_2.game", "link")
    expect(editor(author)).to_have_value(typed)
    author.goto(f"{server.address}/#/play/edited.game")
    expect(author.locator(".draft-note")).to_contain_text("without the changes in your draft")


def test_text_outlasts_a_restart_and_another_folders_file_of_the_same_name(window, tmp_path):
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "duel.game").write_text(f"{DUEL}# {folder}\n")
    with Server(tmp_path, "one/duel.game") as own, window.context.new_page() as page:
        page.goto(f"{own.address}/#/write/duel.game")
        expect(page.locator(".verdict").first).to_contain_text("No errors")
        own.stop(signal.SIGKILL)
        editor(page).fill(typed := DUEL + "never plcae\n")
        expect(page.locator(".saving")).to_contain_text("Not saved yet")
        expect(page.locator(".verdict").first).to_have_text("Not checked yet")
        own.files = ["two/duel.game"]
        own.start()
        expect(page.locator(".verdict").first).to_contain_text("1 error")
        expect(page.locator(".follows")).to_contain_text("no longer follows")
        expect(editor(page)).to_have_value(typed)
        page.goto(f"{own.address}/#/write/duel.game")
        expect(editor(page)).to_have_value(f"{DUEL}# two\n")


def test_a_tab_that_is_out_of_date_overwrites_nothing(author, server):
    table = begin(author, server, "game Boardless\nmay jmup")
    cut_off(author)
    table.do("edit", text="game Newer")
    author.unroute("**/api/**")
    author.goto(f"{server.address}/#/write/tic_tac_toe")
    expect(author.locator("h1")).to_have_text("my_tic_tac_toe.game")
    assert table.do("show")["draft"]["text"] == "game Newer"

    # What it does type is kept too, even if the tab is reloaded before that can be sent.
    author.goto(table.page)
    expect(editor(author)).to_have_value("game Newer")
    cut_off(author)
    table.do("edit", text="game Newest")
    editor(author).fill("game Unsent")
    expect(author.locator(".saving")).to_contain_text("Not saved yet")
    author.reload()
    author.unroute("**/api/**")
    expect(author.locator(".sides")).to_contain_text(re.compile("game Unsent.*game Newest"))


def test_text_that_the_server_refuses_is_still_there_after_a_reload(author, server):
    begin(author, server, "game Boardless\nmay jmup")
    full = {"error": "the disk is full"}
    author.route("**/edit", lambda route: route.fulfill(status=507, json=full))
    editor(author).fill("game Typed")
    author.reload()
    expect(author.locator(".saving")).to_contain_text("Not saved yet. The disk is full.")
    expect(editor(author)).to_have_value("game Typed")


def test_a_draft_is_played_against_the_computer_or_a_friend_who_cannot_change_it(author, server):
    begin(author, server)
    address = author.url
    editor(author).fill(DUEL.replace("3 | 4", "5 | 4"))
    press(author, "Play the computer")
    expect(author.locator(".seats")).to_contain_text("computer")
    expect(author.locator("g.point")).to_have_count(5)
    author.go_back()
    press(author, "Play a friend")
    link = author.locator(".invitation input").input_value()
    friend = Seat(server, link.rpartition("/")[2])
    assert friend.do("show")["host"] is False
    assert friend.post("edit", text="game Theirs").status_code == 404
    forget_everything(author, server)
    author.goto(address)
    expect(author.locator("main")).to_contain_text("not in this browser")


def test_drafts_are_made_renamed_copied_and_deleted(author, server):
    author.goto(f"{server.address}/#/write/race.game")
    original = editor(author).input_value()
    write(author, "game Changed")
    press(author, "Drafts", "tab")
    author.get_by_label("Name", exact=True).fill("Fast race")
    press(author, "Rename")
    expect(author.locator("h1")).to_have_text("Fast_race.game")
    press(author, "Fresh copy of the original")
    expect(editor(author)).to_have_value(original)
    press(author, "Drafts", "tab")
    author.get_by_role("button", name="New draft").dblclick()
    expect(author.locator("h1")).to_have_text("my_game.game")
    press(author, "Drafts", "tab")
    expect(author.locator(".drafts li")).to_have_text(
        ["Fast_race.game", "my_game.game", "race.game"]
    )
    press(author, "Delete")
    press(author, "Delete for good")
    expect(author.locator("h1")).to_have_text("race.game")
    expect(author.locator(".drafts li")).to_have_count(2)


def test_a_new_author_gets_colours_words_help_and_whole_errors(author, server):
    phone = author
    phone.set_viewport_size(PHONE["viewport"])
    phone.goto(f"{server.address}/#/write")
    area = editor(phone)
    write(phone, text := area.input_value().replace("\n#rule", "\nrule"))
    expect(phone.locator(".examples")).to_contain_text("1 of 1")
    assert phone.evaluate("document.documentElement.scrollWidth") == phone.viewport_size["width"]
    before = area.bounding_box()["height"]
    area.press("Control+End")
    phone.keyboard.insert_text("never step when to in ")
    area.press_sequentially("far")
    expect(phone.get_by_role("option")).to_contain_text(["far_row"])
    area.press("Tab")
    expect(area).to_have_value(text + "never step when to in far_row")
    expect(phone.locator(".sheet > div").last.locator(".tone-k")).to_have_text(["never", "when"])
    area.press("Home")
    expect(phone.locator(".meaning")).to_contain_text("the row furthest from you")

    area.fill(text + "never step when direction(from, to) is backwrd")
    hint = phone.locator(".faults .hint")
    expect(hint).to_have_text("Did you mean 'backward'?")
    box, above = hint.bounding_box(), area.bounding_box()
    assert box["x"] + box["width"] <= phone.viewport_size["width"]
    assert above["height"] == before and above["y"] + before <= box["y"]
    press(phone, "Help", "tab")
    phone.get_by_label("Search the help").fill("compulsory")
    expect(phone.locator(".guide dd")).to_have_text(["must jump"])


def test_the_board_goes_on_through_comments_and_restarts_despite_errors(author, server):
    begin(author, server)
    pieces = author.locator(".board-frame .piece")
    click(author, "a1")
    write(author, DUEL + "# a thought\n")
    expect(pieces).to_have_count(1)
    write(author, DUEL + "never plcae\n")
    press(author, "Restart")
    expect(pieces).to_have_count(0)
    menu = author.locator("select[name=length]")
    menu.focus()
    menu.select_option("4")
    expect(author.locator("g.point")).to_have_count(4)
    expect(menu).to_be_focused()


def test_the_verdict_agrees_with_the_board(author, server):
    author.goto(f"{server.address}/#/write/lemma")
    expect(author.locator(".verdict").first).to_contain_text("no rules yet")
    expect(author.locator(".notice.bad")).to_have_count(0)
    write(author, DUEL + "never place\n")
    expect(author.locator(".verdict").first).to_contain_text("Play has gone wrong")


def test_a_draft_is_checked_playtested_and_printed(author, server):
    table = begin(author, server, DUEL + "rule ban: never place\n")
    press(author, "Check", "tab")
    press(author, "Check the rules")
    expect(author.locator(".studied:visible")).to_contain_text("'ban' contradicts", timeout=90_000)
    write(author, DUEL)
    expect(author.locator(".outdated:visible")).to_have_count(1)

    press(author, "Playtest", "tab")
    press(author, "Run a playtest")
    expect(author.get_by_role("progressbar")).to_be_visible()
    assert len(table.do("move", move="place a1")["position"]["moves"]) == 2
    press(author, "Cancel")
    expect(author.get_by_label("Playtest")).to_contain_text("cancelled")
    press(author, "Run a playtest")
    # Left lays the last of three disks, whatever is played.
    left = author.get_by_role("row").filter(has_text="left wins").first
    expect(left).to_contain_text("100%", timeout=90_000)
    expect(author.get_by_role("img", name="turns in a game")).to_be_visible()

    press(author, "Rulebook", "tab")
    expect(author.locator(".paper .booklet")).to_contain_text(f"{MARKUP} goes anywhere.")
    assert author.locator("main img").count() == 0
