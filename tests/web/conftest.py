import pytest
from web_browser import CHROMIUM, PHONE, launch, watched
from web_server import Server

RACE = """\
game Race
board: grid 4 x 1
players solo
piece pawn
setup: put(solo pawn, a1)
rule walk: may walk(from in mine, to in next(from, east)): move(from, to)
rule home: win when d1 in mine
"""

BLIND = """\
game "Blind Bids"
board: grid 3 x 1
players ann, bob
piece card unowned with value: 1..6
pile deck seen by nobody
pile hand per player seen by owner
pile bids per player seen by owner
setup: for each v in 1..6: put(card(v), deck)
follow-up deal(card in deck, to in piles): move(card, to)
follow-up bid(card in hand[mover]): move(card, bids[mover])
play:
    repeat 2 times: for each p in players: chance: deal(to: hand[p])
    repeat 2 times: for each p in players: turn p:
        p: bid
    most sum(c.value for c in bids[player]) wins, ties draw
"""


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    (home / "race.game").write_text(RACE)
    (home / "blind.game").write_text(BLIND)
    (home / "followed.game").write_text(RACE)
    (home / "private.game").write_text(RACE.replace("Race", "Private"))
    (home / "edited.game").write_text(RACE)
    with Server(home, "race.game", "blind.game", "followed.game", "edited.game") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if CHROMIUM is None:
        pytest.skip("the browser tests need Chromium, and there is no chromium on PATH")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield launch(driver)


@pytest.fixture(scope="session")
def desktop(browser):
    return browser.new_context(reduced_motion="reduce")


@pytest.fixture
def page(desktop, server):
    yield from watched(desktop, server)


@pytest.fixture
def phone(browser, server):
    yield from watched(browser.new_context(**PHONE), server)
