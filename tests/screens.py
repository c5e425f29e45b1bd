"""Using the dashboard as a person does, for the browser tests."""

from contextlib import contextmanager

from playwright.sync_api import expect


def tap(where, name):
    where.get_by_role("button", name=name).first.click()


def sheet(page):
    return page.locator("dialog").last


def choose(page, *names):
    """Tap through one sheet after another."""
    for name in names:
        tap(sheet(page), name)


@contextmanager
def one_entry(page):
    """The taps inside make exactly one entry; wait until the page shows it."""
    table = page.locator("[data-seen]")
    seen = int(table.get_attribute("data-seen"))
    yield
    expect(table).to_have_attribute("data-seen", str(seen + 1))
    expect(page.locator("dialog")).to_have_count(0)


def expect_totals(pages, *totals):
    for page in pages:
        expect(page.locator(".score .total")).to_have_text([str(total) for total in totals])


def kill_and_restart(server, pages):
    """Nobody reloads: each screen must notice the loss, and the return, by itself."""
    server.kill()
    for page in pages:
        expect(page.locator("#offline")).to_be_visible()
    server.start()
    for page in pages:
        expect(page.locator("#offline")).to_be_hidden()
