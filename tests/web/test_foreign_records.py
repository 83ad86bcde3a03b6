"""Other programs' records, opened from the gallery."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_page_asks_what_a_file_leaves_open(page, server, tmp_path):
    (tmp_path / "games.txt").write_text("4453\n44537\n4444444\n")
    (tmp_path / "large.txt").write_text("4453\n" * 500_000)
    page.goto(server.address)
    page.locator("input[type=file]").set_input_files(tmp_path / "large.txt")
    expect(page.locator(".notice")).to_contain_text('ruleboard replay "large.txt" --number')
    page.locator("input[type=file]").set_input_files(tmp_path / "games.txt")
    expect(page.get_by_role("dialog")).to_contain_text("holds 3 games")
    page.get_by_role("spinbutton").fill("3")
    page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_role("combobox").select_option("connect_four")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("(line 3 of games.txt)")
    page.get_by_role("spinbutton").fill("2")
    page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_role("combobox").select_option("connect_four")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".history li").nth(4)).to_contain_text("g1")
