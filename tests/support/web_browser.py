"""Starts the machine's Chromium, and makes moves in the page by clicking."""

import shutil

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


def watched(context, server):
    """A page that may neither fail, nor break its policy, nor ask anything of another site."""
    page, troubles = context.new_page(), []
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Security Policy" in line.text and troubles.append(line.text))
    page.on("request", lambda r: server.address in r.url or troubles.append(r.url))
    yield page
    page.close()
    assert not troubles


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def point(page, name):
    return page.locator(f'g.point[data-point="{name}"] .hit').first


def click(page, *names):
    for name in names:
        point(page, name).click(force=True)
        page.locator(".board-frame[aria-busy]").wait_for(state="detached")


def marked(page):
    """The points that the page offers for the next click."""
    found = page.locator('g.point[data-mark]:not([data-mark="chosen"])')
    return set(found.evaluate_all("points => points.map(point => point.dataset.point)"))


def history(page):
    lines = page.locator(".history li").evaluate_all("all => all.map(one => one.title)")
    return [move for line in lines for move in line.split(", ")]


def click_any_move(page, rng):
    """Clicks whatever the page offers until that makes a move."""
    before = page.locator(".history").text_content()
    for _ in range(8):
        curtain = page.locator(".curtain button")
        if curtain.count():
            curtain.click()
            curtain.wait_for(state="detached")
        values = page.locator(".choices:not(:has([aria-pressed=true])) [data-value]").all()
        offers = values or [
            *(point(page, name) for name in sorted(marked(page))),
            *page.locator("button[data-move]").all(),
        ]
        assert offers, "the page offers no move"
        rng.choice(offers).click(force=True)
        page.locator(".board-frame[aria-busy]").wait_for(state="detached")
        if page.locator(".history").text_content() != before:
            return
    raise AssertionError(f"no click made a move: {page.locator('.notice').text_content()}")
