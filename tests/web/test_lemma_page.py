"""Lemma in a real browser. A table costs a process, so each test plays through several things."""

import pytest
from web_browser import click, marked

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()


def say(page, words):
    page.get_by_label("Your rule").fill(words)
    page.get_by_label("Your rule").press("Enter")


def place(page, colour, point):
    page.locator(f'.choosing [data-value="{colour}"]').click()
    click(page, point)


def type_example(page, words):
    page.get_by_label("Type a move").fill(words)
    press(page, "Move")


def rules(page, count):
    expect(page.locator(".law")).to_have_count(count)


def seated(page, server, *turns, **terms):
    table = server.open("lemma", "lemma", players=["Ann", "Bob"], **terms)
    for turn in turns:
        assert table.do("turn", rule=turn)["said"]["verdict"] == "accepted"
    page.goto(table.page)
    page.locator(".phrases").wait_for()
    return table


def test_a_newcomer_sets_up_a_match_and_plays_it_in_english(page, server):
    page.goto(f"{server.address}/#/lemma")
    expect(page.locator(".briefing")).to_contain_text("No third rhyme")
    page.get_by_label("Name of player 1").fill("Ann")
    page.get_by_label("Name of player 2").fill("ann")
    press(page, "Start")
    expect(page.locator(".notice")).to_contain_text("Two players are called")
    page.get_by_label("Name of player 2").fill(MARKUP)
    page.get_by_label("Clock").select_option("600")
    press(page, "Start")
    expect(page.get_by_role("timer")).to_contain_text(":")
    for told in ("To win, be the last player", "No rule may contradict an earlier one"):
        expect(page.get_by_text(told)).to_be_in_viewport()

    say(page, "whistle while you place")
    expect(page.locator(".unknown")).to_contain_text("'whistle'")
    press(page, "You may only", "← Back")
    expect(page.get_by_label("Your rule")).to_have_value("whistle while you place")
    press(page, "You may not", "place", "a red disk", "on", "the edge")
    expect(page.locator(".proposal").first).to_contain_text(
        "never place a red disk on an edge point"
    )

    say(page, "red can't go on the edge")
    expect(page.locator(".proposal").first).to_be_focused()
    readings = page.locator(".proposal span").all_text_contents()
    assert len(readings) == len(set(readings))
    page.keyboard.press("1")
    place(page, "red", "a5")
    expect(page.locator(".notice")).to_contain_text("your rule forbids it")
    click(page, "d4")
    rules(page, 2)
    expect(page.locator(".law").first).to_contain_text("by Ann · place red d4")
    expect(page.locator(".told")).to_contain_text(f"By {MARKUP}")
    expect(page.get_by_label("Your rule")).to_have_value("")
    expect(button(page, "Challenge")).to_be_disabled()

    press(page, "Give up", "Yes, give up")
    expect(page.locator(".status")).to_contain_text(f"{MARKUP} wins")
    page.reload()
    expect(page.locator(".status.lost")).to_contain_text(f"{MARKUP} wins")
    expect(page.locator(".status")).to_be_in_viewport()
    assert page.locator("main img").count() == 0
    with page.expect_download() as saving:
        press(page, "Export as a game")
    assert "    second wins\n" in saving.value.path().read_text()


def test_no_vote_hint_or_slip_loses_any_work(page, server):
    seated(page, server)
    expect(button(page, "Challenge")).to_be_disabled()
    compound = "may place when to in gold and to not in centre"
    say(page, compound)
    press(page, "Allow it by vote")
    expect(page.locator("g.point[data-mark]")).to_have_count(24)
    type_example(page, "plaec rde z9")
    expect(page.locator(".ruling.refused")).to_contain_text("no good example")
    type_example(page, "put a red on c3")
    expect(page.locator(".law")).to_contain_text("place red c3 · allowed by vote")

    press(page, "Challenge", "Yes, challenge")
    expect(page.locator(".laws")).to_contain_text("struck out by vote")
    rules(page, 0)
    press(page, "Undo")
    rules(page, 1)
    press(page, "Undo")
    rules(page, 0)
    press(page, "Redo")
    rules(page, 1)

    page.get_by_label("Your rule").fill("my own half-made idea")
    press(page, "Hint")
    page.locator(".told .proposal").click()
    press(page, "Change rule")
    page.reload()
    expect(page.get_by_label("Your rule")).to_have_value("my own half-made idea")


def test_definitions_house_rules_and_examples_of_several_moves(page, server):
    seated(page, server, "may place → place green e5")
    page.get_by_text("Words you can use").click()
    for name, text in [
        ("tips", "region tips = {a5, i5}"),
        ("zap", "action zap(at in red): remove(at)"),
    ]:
        say(page, text)
        expect(page.locator(".vocabulary dt", has_text=name)).to_have_count(1)
        expect(page.get_by_label("Your rule")).to_have_value("")
    say(page, "never place when to in & tips ==")
    expect(page.locator(".slip mark")).to_have_count(1)
    assert "^" not in page.locator(".controls").text_content()

    press(page, "House rule")
    page.get_by_label("A house rule").fill("Hum as you play => put a yellow on c3")
    press(page, "Adopt it")
    expect(page.locator(".law").last).to_contain_text("by Bob · place yellow c3 · house rule")
    say(page, "after place when piece is red: then place → place red c5, place green c7")
    rules(page, 3)

    say(page, "after place when to in {e9}: remove(red)")
    place(page, "red", "h6")
    expect(page.locator(".told")).to_contain_text("So far: place red h6")
    assert "e9" in marked(page)
    press(page, "Start over")
    expect(page.locator('g.point[data-point="h6"] .piece')).to_have_count(0)
    place(page, "red", "h6")
    place(page, "yellow", "e9")
    expect(page.locator(".law").last).to_contain_text("place red h6, place yellow e9")


def test_a_refusal_and_its_rewording_stay_in_view_on_a_phone(phone, server):
    table = seated(
        phone, server, "may place => place red e5", "must place when to in gold => place red d4"
    )
    for number in range(8):
        table.do("house", rule=f"Custom {number} is kept.")
    rules(phone, 10)
    say(phone, "must place when to in edge")
    expect(phone.locator(".ruling.refused b")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".ruling.refused")).to_contain_text("Rule 2, by Bob")
    expect(phone.locator(".laws .clash code")).to_have_text("must place when to in gold")
    expect(phone.locator(".witness g.point")).to_have_count(41)
    rewording = phone.locator(".ruling .proposal")
    expect(rewording).to_be_in_viewport(ratio=1)
    expect(rewording.locator("span")).to_contain_text("gold")
    rewording.tap()
    for part in (".ruling.accepted", '[data-value="green"]', ".surface svg", ".abandon"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=1)
    place(phone, "green", "c4")
    expect(phone.get_by_text("Rule 11 is accepted")).to_be_in_viewport(ratio=1)


def test_two_devices_take_their_own_turns_and_vote(page, phone, server):
    table = seated(page, server, seats={"Bob": "guest"}, match=True, clock=600)
    expect(page.get_by_role("timer")).to_be_hidden()
    phone.goto(page.get_by_label("Send Bob this link").input_value())
    expect(page.get_by_role("timer")).to_be_visible()
    say(phone, "may place")
    expect(phone.locator(".notice")).to_contain_text("It is Ann's turn")
    assert phone.get_by_label("Send Bob this link").count() == 0

    say(page, "may place when to in gold and to not in centre")
    press(page, "Allow it by vote")
    expect(page.locator(".poll")).to_contain_text("Waiting for Bob")
    expect(phone.locator(".poll")).to_contain_text("2 new conditions")
    press(phone, "Agree")
    place(page, "red", "c3")
    expect(phone.locator(".status")).to_contain_text("Your turn, Bob")

    press(phone, "Challenge", "Yes, challenge")
    press(page, "Refuse")
    expect(phone.locator(".told")).to_contain_text("Ann said no")
    rules(phone, 1)

    hurried = server.open("lemma", "lemma", players=["Cy", "Di"], match=True, clock=1)
    page.goto(hurried.page)
    expect(page.locator(".status")).to_contain_text("Di wins")
    assert not table.do("show")["over"]
