"""A change holds, however soon the next one follows it."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driving import link, settle, visit


class Wire:
    """The page's connection, on which the messages of one direction can be kept waiting."""

    def __init__(self, page):
        self._page, self._waiting = page, {}
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, browser):
        server = browser.connect_to_server()
        browser.on_message(lambda message: self._carry("requests", server, message))
        server.on_message(lambda message: self._carry("answers", browser, message))

    def _carry(self, direction, to, message):
        if direction in self._waiting:
            self._waiting[direction].append((to, message))
        else:
            to.send(message)

    @contextmanager
    def holding(self, direction):
        self._waiting[direction] = []
        yield
        self._page.wait_for_timeout(300)
        for to, message in self._waiting.pop(direction):
            to.send(message)
        settle(self._page)


@pytest.fixture
def wire(page):
    return Wire(page)


def click(page, text):
    page.get_by_text(text, exact=True).click()
    page.wait_for_timeout(300)


@pytest.mark.parametrize("direction", ["answers", "requests"])
def test_changes_made_before_any_answer_all_hold(page, wire, server, direction):
    visit(page, f"{server}/playground")
    with wire.holding(direction):
        for text in ("Biased", "Unlabels", "RBF"):
            click(page, text)
    expect(page).to_have_url(re.compile("kernel=rbf"))
    assert link(page) == {"labelling": "biased", "lasso": "unlabel", "kernel": "rbf"}
    for text in ("Biased", "Unlabels", "RBF"):
        expect(page.get_by_role("radio", name=text)).to_be_checked()


def test_what_a_button_changed_is_not_undone_by_controls_that_still_show_the_old(
    page, wire, server
):
    visit(page, f"{server}/playground?lesson=1&part=4&labelling=biased")
    with wire.holding("answers"):
        click(page, "Next lesson")
        page.get_by_role("button", name="Increment").click()
    expect(page).to_have_url(re.compile("seed=1"))
    assert link(page) == {"lesson": "2", "seed": "1"}
    expect(page.get_by_role("radio", name="Random")).to_be_checked()


def test_both_back_buttons_return_from_the_next_lesson(page, server):
    visit(page, f"{server}/playground?lesson=1&part=4&labelled=50&noise=0.5")
    before = page.url
    click(page, "Next lesson")
    expect(page.get_by_text("With a handful of positives")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_text("The shortcut is safe only")).to_be_visible()
    settle(page)
    assert page.url == before
    expect(page.get_by_role("slider", name="Positives labelled")).to_have_value("50")
    page.go_forward()
    expect(page.get_by_text("With a handful of positives")).to_be_visible()
    click(page, "Back")
    expect(page).to_have_url(re.compile(r"\?lesson=1&part=4$"))


def test_a_link_to_the_address_just_left_is_followed(page, server):
    visit(page, f"{server}/evaluate?dataset=yeast&view=sweep")
    page.get_by_role("button", name="Increment").last.click()
    page.get_by_role("link", name="See the stored result").click()
    expect(page.get_by_text("How this was measured")).to_be_visible()


def test_a_change_holds_when_it_travels_with_a_rerun_of_one_part(page, server):
    visit(page, f"{server}/gene_function?view=known&method=twoclassbal")
    pill = page.get_by_role("button", name="expression", exact=True).element_handle()
    page.get_by_role("combobox", name="GO term").evaluate(
        "(box, pill) => { pill.click(); box.focus(); }", pill
    )
    expect(page).to_have_url(re.compile("sources="))
