"""The playing table in a real browser: what it tells, and what it never loses or decides."""

import base64
import re
import signal

import pytest
from web_browser import click, history, marked, point, press
from web_server import Seat

from ruleboard.interpreter import Record, load

expect = pytest.importorskip("playwright.sync_api").expect

WON = ("a1", "b1", "a2", "b2", "a3")


def visit(page, table, *moves):
    for move in moves:
        table.do("move", move=move)
    page.goto("about:blank")
    page.goto(table.page)
    page.locator(".question, .result").wait_for()
    return table


def told(page, count):
    expect(page.locator(".history li")).to_have_count(count)


def past(page, kind):
    found = page.locator(f'g.point[data-past="{kind}"]')
    return set(found.evaluate_all("all => all.map(one => one.dataset.point)"))


def opened(server, record):
    return server.open(upload=base64.b64encode(record.text.encode()).decode(), name="a.record")


def test_on_a_phone_the_question_the_die_and_the_buttons_are_in_view_together(phone, server):
    state = load("pony_express").start()
    while "reroll" not in map(str, state.moves):
        state = state.play(state.moves[0])
    pips = str(state.move).split()[-1]
    seats = dict.fromkeys(state.game.players, "random") | {state.mover: "person"}
    table = visit(phone, opened(server, Record(state, seats)))
    expect(phone.locator(".question")).to_contain_text(re.compile("reroll", re.I))
    expect(phone.locator(".lone dd")).to_have_text(pips)
    expect(phone.locator(".history li").last).to_contain_text(pips)
    for part in (".question", ".lone", "[data-move=reroll]", "[data-move=stop]", "g.board"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)
    assert phone.locator(".figures").evaluate_all(
        "all => all.every(one => one.scrollWidth <= one.clientWidth + 1)"
    )
    # The deal of 32 cards is one line, and nothing since has been dropped.
    assert phone.locator(".history li").first.get_attribute("title").count("deal") == 32
    assert len(history(phone)) == len(state.history)

    spot = phone.locator("[data-move=stop]").bounding_box()
    asked = []
    phone.on("request", lambda request: request.url.endswith("/move") and asked.append(request))
    for count in (1, 2):
        phone.mouse.move(spot["x"] + 9, spot["y"] + 9)
        phone.mouse.down(click_count=count)
        phone.mouse.up(click_count=count)
        phone.locator(".board-frame[aria-busy]").wait_for(state="detached")
    assert len(asked) == 1
    server.http.delete(f"/api/tables/{table.token}")


def test_what_a_rule_did_is_told_and_marked_and_no_mark_hides_a_name_or_the_cursor(page, server):
    visit(page, server.open("lava"), "lay 0,0 f", "lay 1,0 v", "lay 2,0 s", "lay 0,1 p")
    assert (past(page, "changed"), past(page, "automatic")) == ({"0,1"}, {"1,1", "2,1"})
    expect(page.locator(".history li").last).to_contain_text(re.compile("1,1.*2,1"))
    free = page.locator('g.point[data-point="3,0"]')
    name, dot = (free.locator(part).last.bounding_box() for part in ("text", ".mark"))
    assert dot["y"] >= name["y"] + name["height"]

    # The last die fills the fourth cell round one green corner, which is the smallest blob.
    opening = ("0,0 o", "0,1 e", "0,-1 p", "1,0 a", "1,2 g", "2,2 f", "3,1 u", "3,0 e", "4,1 o")
    visit(page, server.open("lava"), *(f"lay {each}" for each in (*opening, "-1,0 u", "2,0 b")))
    assert past(page, "deciding") == {"1,0ne"}

    visit(page, server.open("alquerques", options={"jumps": "huffing"}), "b2-c3", "b3-b2")
    expect(page.locator(".question")).to_contain_text("you may huff")
    expect(page.locator("[data-move=stop]")).to_contain_text("Do not huff")
    while not page.evaluate("document.activeElement.dataset.point"):
        page.keyboard.press("Tab")
    expect(page.locator(":focus .mark").last).to_be_visible()
    expect(page.locator(":focus > :last-child")).to_have_class("cursor")
    expect(page.locator(":focus > :last-child")).to_be_visible()


def test_a_loss_looks_unlike_a_win_and_the_deciding_line_is_marked(page, server):
    first, second = load("tic_tac_toe").players
    host = server.open("tic_tac_toe", seats={second: "guest"})
    guest = Seat(server, host.do("show")["invitations"][second])
    for turn, move in enumerate(WON):
        (host, guest)[turn % 2].do("move", move=move)
    colours = set()
    for seat, words in ((host, "You win"), (guest, "You lose")):
        page.goto(seat.page)
        expect(page.locator(".result")).to_contain_text(f"{words}. {first.title()} win")
        colours.add(page.locator(".result b").evaluate("one => getComputedStyle(one).color"))
        assert past(page, "deciding") == {"a1", "a2", "a3"}
    assert len(colours) == 2


def test_looking_back_changes_nothing_and_playing_on_keeps_the_first_game(page, server):
    table = visit(page, server.open("tic_tac_toe"), *WON)
    before, pieces = table.do("show"), page.locator("g.board .piece")
    press(page, "Go to the start")
    expect(pieces).to_have_count(0)
    page.get_by_role("button", name="Step forward").dblclick()
    expect(pieces).to_have_count(2)
    assert (marked(page), past(page, "changed")) == (set(), {"b1"})
    page.locator(".history li").nth(3).click()
    expect(pieces).to_have_count(4)
    press(page, "Play on from here")
    told(page, 4)
    click(page, "c3")
    told(page, 5)
    assert table.do("show") == before

    page.get_by_role("button", name="Undo").dblclick()
    told(page, 4)
    press(page, "Redo")
    told(page, 5)
    assert history(page)[-1].endswith("c3")

    # The list of tables tells the two apart, and keeps up with play elsewhere.
    table.do("undo")
    page.get_by_role("link", name="Ruleboard").click()
    expect(page.locator(".recent .standing").nth(0)).to_contain_text("Turn 6")
    expect(page.locator(".recent .standing").nth(1)).to_contain_text("Turn 5")


def test_a_double_click_on_a_cell_lays_no_wall(page, server):
    table = visit(page, server.open("cul_de_sac"))
    click(page, "d4")
    box = point(page, "d6").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + box["height"] / 2)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        told(page, 1)
        page.locator(".board-frame[aria-busy]").wait_for(state="detached")
    assert table.do("show")["position"]["made"] == 1


def test_seats_draws_resigning_and_playing_again_with_the_same_options(page, server):
    visit(page, server.open("alquerques", options={"jumps": "huffing"}))
    press(page, "Offer a draw…")
    press(page, "White offers a draw")
    press(page, "Black declines")
    expect(page.locator(".offer")).to_contain_text("Black declined")
    press(page, "Change seats…")
    page.locator(".settling select[name=black]").select_option("guest")
    press(page, "Take these seats")
    expect(page.get_by_label("Send black this link")).to_have_value(re.compile("#/table/"))
    press(page, "Resign…")
    press(page, "White resigns")
    expect(page.locator(".result")).to_contain_text("You lose. Black wins.")
    press(page, "Play again")
    expect(page.locator("select[name=jumps]")).to_have_value("huffing")
    expect(page.locator(".seating select[name=black]")).to_have_value("guest")


def test_the_rules_are_the_players_rulebook_and_it_alone_is_printed(page, server):
    visit(page, server.open("tic_tac_toe"))
    page.evaluate("() => { window.print = () => {}; }")
    press(page, "Rules")
    expect(page.locator("dialog h2").first).to_have_text("Aim")
    expect(page.locator("dialog .cut")).to_have_count(0)
    press(page, "Print with pieces to cut out")
    page.locator(".printing").wait_for(state="attached")
    page.emulate_media(media="print")
    expect(page.locator(".printing .cut").first).to_be_visible()
    expect(page.locator("main")).to_be_hidden()


def test_the_page_recovers_from_a_failed_move_a_lost_answer_and_a_restart(page, server):
    page.clock.install()
    second = load("tic_tac_toe").players[1]
    visit(page, server.open("tic_tac_toe", seats={second: "random"}))
    notice, banner = page.locator(".notice"), page.locator("#offline")
    stopped = {"status": 503, "json": {"error": "that took too long"}}
    page.route("**/advance", lambda route: route.fulfill(**stopped))
    click(page, "b2")
    expect(notice).to_contain_text("The computer could not move")
    expect(page.locator(".thinking")).to_be_hidden()
    page.unroute("**/advance")
    page.clock.fast_forward(3000)
    told(page, 2)
    expect(notice).to_be_empty()

    def lose_the_answer(route):
        route.fetch()
        server.stop(signal.SIGKILL)
        route.abort()

    page.route("**/move", lose_the_answer)
    try:
        click(page, min(marked(page)))
        expect(banner).to_be_visible()
        told(page, 2)
    finally:
        server.process.wait(30)
        server.start()
    told(page, 4)
    expect(banner).to_be_hidden()
    expect(notice).to_be_empty()


def test_a_tab_that_is_out_of_date_decides_nothing_and_catches_up(page, server):
    table = visit(page, server.open("tic_tac_toe"), "a1")
    # A tab that cannot hear the pulse, like one that has been asleep.
    page.route(f"**/{table.token}", lambda route: None)
    table.do("move", move="b1")
    press(page, "Undo")
    expect(page.locator(".notice")).to_contain_text("had moved on")
    told(page, 2)
    assert table.do("show")["position"]["made"] == 2
    page.unroute_all(behavior="ignoreErrors")


def test_the_gallery_names_its_games_while_their_pictures_load(page, server):
    page.route("**/api/games/*", lambda route: None)
    page.goto(server.address)
    expect(page.locator('[data-game="cul_de_sac"] h3')).to_have_text("Cul de sac")
    page.unroute_all(behavior="ignoreErrors")
