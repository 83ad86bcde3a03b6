"""The page, in a real browser."""

from random import Random

import pytest
from web_browser import click, click_any_move, history, marked, point, press

from ruleboard.dsl.files import bundled_games

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)><b class=bold>bold</b></text></svg>"


def visit(page, table):
    page.goto(table.page)
    page.locator(".board-frame > svg").first.wait_for(state="attached")


def made(page, count):
    expect(page.locator(".history li")).to_have_count(count)


def test_a_whole_game_by_clicks_from_the_gallery_to_its_record(page, server, tmp_path):
    page.goto(server.address)
    expect(page.locator('[data-game="race.game"] svg')).to_be_visible()
    page.locator('[data-game="tic_tac_toe"]').click()
    page.locator(".seating select").nth(1).select_option("person")
    press(page, "Start")
    page.locator(".table g.board").wait_for()
    first = page.locator(".seats b").first.text_content()
    for count, name in enumerate(["a1", "b1", "b2", "c1"], 1):
        click(page, name)
        made(page, count)
    press(page, "Undo")
    made(page, 3)
    page.reload()
    made(page, 3)
    for count, name in enumerate(["c2", "c3"], 4):
        click(page, name)
        made(page, count)
    expect(page.locator(".result")).to_contain_text(f"{first} wins")
    assert not marked(page)

    with page.expect_download() as saving:
        press(page, "Download")
    saving.value.save_as(tmp_path / "won.record")
    page.get_by_role("link", name="Ruleboard").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "won.record")
    made(page, 5)
    expect(page.locator(".result")).to_contain_text(f"{first} wins")


def test_some_turns_of_every_bundled_game(page, server, subtests):
    for game in bundled_games():
        if game == "lemma":  # It has no moves until a rule is made, and has tests of its own.
            continue
        with subtests.test(game):
            table, rng = server.open(game), Random(game)
            visit(page, table)
            title = table.do("show")["title"]
            expect(page.locator("h1")).to_have_text(title)
            for _ in range(16):
                click_any_move(page, rng)
                status = page.locator("p.status").text_content()
                if status.startswith(("Turn 3", "Game over")):
                    break
            assert status.startswith(("Turn 3", "Game over"))
            assert history(page) == [
                m for line in table.do("show")["history"] for m in line["moves"]
            ]


def test_a_piece_shows_its_moves_a_wrong_click_its_reason_and_a_chain_goes_on(page, server):
    table = server.open("alquerques")
    visit(page, table)
    assert marked(page) == {"b2", "c2", "d2", "d3"}
    click(page, "b2")
    assert marked(page) == {"c3"}
    click(page, "c3")
    made(page, 1)
    click(page, "b3")
    expect(page.locator(".notice")).to_contain_text("Jumping is compulsory")

    for move in ("d4xb2", "a1xc3", "a3xa1", "c3xa3", "a4xa2", "d2-c3"):
        table.do("move", move=move)
    made(page, 7)
    click(page, "b4", "d2")
    made(page, 8)
    expect(page.locator('[data-mark="chosen"]')).to_have_attribute("data-point", "d2")
    click(page, "b2")
    assert history(page)[-2:] == ["jump b4 d2", "jump d2 b2"]


def test_the_keyboard_alone_plays_against_the_computer(page, server):
    visit(page, server.open("alquerques", seats={"black": "random"}))
    while not page.evaluate("document.activeElement.dataset.point"):
        page.keyboard.press("Tab")
    for key in ("Enter", "Escape", "ArrowRight", "Enter", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    made(page, 2)
    assert history(page) == ["step c2 c3", "jump c4 c2"]
    expect(page.locator(":focus")).to_have_attribute("aria-label", "c3: empty")


def test_on_a_phone_a_wall_is_shown_by_one_tap_and_laid_by_the_next(phone, server):
    table = server.open("cul_de_sac")
    for move in ("walk d4 d6", "wall e5 horizontal", "walk d11 d9"):
        table.do("move", move=move)
    visit(phone, table)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375

    def tap(side, corner):
        a, b = (point(phone, name).bounding_box() for name in (side, corner))
        x = (a["x"] + a["width"] / 2 + b["x"] + b["width"] / 2) / 2
        phone.touchscreen.tap(x, (a["y"] + a["height"] / 2 + b["y"] + b["height"] / 2) / 2)

    tap("e5e", "e5ne")
    expect(phone.locator(".notice")).to_contain_text("'wall e5 vertical' is illegal")
    tap("h8e", "h8ne")
    expect(phone.locator("[data-ghost=legal]")).to_have_count(3)
    assert len(history(phone)) == 3
    tap("h8e", "h8ne")
    expect(phone.locator(".history li").last).to_have_attribute("title", "wall h8 vertical")


def test_a_tile_is_chosen_by_its_face(page, server):
    visit(page, server.open("lava"))
    click(page, "0,0")
    expect(page.locator(".choices button svg")).to_have_count(12)
    page.locator('[data-value="m"]').click()
    expect(page.locator(".history li")).to_have_attribute("title", "lay 0,0 m")


def test_a_hand_is_covered_until_the_device_is_passed(page, server):
    visit(page, server.open("blind.game"))
    cards = page.locator('span[data-piece^="card"]')
    expect(cards).to_have_count(0)
    press(page, "I am Ann: show my hand")
    expect(cards).to_have_count(2)
    cards.first.click()
    expect(page.locator(".curtain")).to_contain_text("Pass the device to Bob")
    assert "card:" not in page.content()


def test_an_edit_changes_the_rules(page, server):
    table = server.open("alquerques", "write")
    visit(page, table)
    editor = page.get_by_label("The game's text")
    text = editor.input_value()
    editor.fill(text.replace("must jump", "must jmup"))
    expect(page.locator(".faults").first).to_contain_text("Did you mean 'jump'?")
    editor.fill(text.replace("must jump", "never jump"))
    expect(page.locator(".verdict").first).to_contain_text("No errors")
    expect(page.locator(".faults").last).to_contain_text("a jump cannot be declined")
    click(page, "b2", "c3")
    made(page, 1)
    assert marked(page) == {"a3", "b3"}


def test_a_given_file_reloads_when_it_is_saved(page, server):
    page.goto(f"{server.address}/#/write/followed.game")
    expect(page.locator("g.point")).to_have_count(4)
    path = server.home / "followed.game"
    path.write_text(path.read_text().replace("4 x 1", "6 x 1"))
    expect(page.locator("g.point")).to_have_count(6)
    expect(page.get_by_label("The game's text")).to_have_value(path.read_text())


def test_markup_in_names_and_descriptions_is_shown_as_text(page, server, tmp_path):
    def shown(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main img, main .bold").count() == 0

    text = (server.home / "race.game").read_text().replace("game Race", f'game "{MARKUP}"')
    text += f'"{MARKUP}"\nrule halt: never walk when to is c1\nlook pawn: label = "<b>p</b>"\n'
    table = server.open(kind="write")
    visit(page, table)
    page.get_by_label("The game's text").fill(text.replace("halt", MARKUP))
    shown(".faults")
    page.get_by_label("The game's text").fill(text.replace("c1", "b1"))
    expect(page.locator(".piece text")).to_have_text("<b>p</b>")
    click(page, "a1")
    shown(".controls .notice")

    quoted = "".join(f"  | {line}\n" for line in text.splitlines())
    (tmp_path / "odd.record").write_text(f"ruleboard record 1\nrules odd.game:\n{quoted}moves:\n")
    page.get_by_role("link", name="Ruleboard").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "odd.record")
    shown(".table h1")
    page.get_by_text("Rules", exact=True).click()
    shown(".booklet h1")
    press(page, "Back to the game")
    page.get_by_role("link", name="Ruleboard").click()
    shown(".recent")


def test_a_shape_is_picked_turned_and_laid_where_its_shadow_falls(page, server):
    visit(page, server.open("pentominoes", options={"size": "5"}))
    page.locator('.heap span[data-piece="shape i 1"]').click()
    press(page, "i 2")
    point(page, "b5").hover(force=True)
    shadow = page.locator("g.point[data-ghost]")
    expect(shadow).to_have_count(5)
    assert (
        shadow.evaluate_all("all => all.map(one => one.dataset.point).join()") == "b1,b2,b3,b4,b5"
    )
    click(page, "b5")
    made(page, 1)
    assert history(page) == ["lay i:b1:b2:b3:b4:b5"]
