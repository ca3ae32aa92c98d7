"""A lecturer gives the first lesson, and then plays with the class."""

import re

from playwright.sync_api import expect

from pucore.playground.lessons import LESSONS
from pucore.playground.points import simulate
from pucore.playground.setup import Setup
from tests.browser.driving import choose, link, saved, settle, visit

#: Where on the screen a position in the picture is.
_ON_SCREEN = """([x, y]) => {
  const box = document.querySelector(".pu-plot .nsewdrag").getBoundingClientRect();
  return [box.left + box.width * (x + 3) / 6, box.top + box.height * (2 - y) / 4];
}"""


def sentence(page):
    return page.locator(".pu-stage p")


_FITS = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  return main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth;
}"""
_STACKED = """() => {
  const panels = [...document.querySelectorAll(".pu-plot .nsewdrag")];
  const boxes = panels.map(panel => panel.getBoundingClientRect());
  return boxes.length == 2 && boxes[0].bottom < boxes[1].top;
}"""


def test_giving_the_first_lesson(page, server):
    visit(page, f"{server}/playground")
    choose(page, "Guided lesson", "Why unlabeled is not negative")
    legend = page.locator(".pu-plot .legend")
    for at, part in enumerate(LESSONS["1"].parts):
        if at:
            page.get_by_role("button", name="Next", exact=True).click()
        expect(page.get_by_text(part.finding(part.setup))).to_be_visible()
        expect(legend.get_by_text("Hidden").first).to_have_count(int(part.setup.reveal))
        settle(page)
        page.wait_for_function(_FITS)

    expect(sentence(page)).not_to_contain_text("Two-class SVM finds 0 ")
    page.get_by_role("slider", name="Positives labelled").press("Home")
    expect(sentence(page)).to_contain_text("Two-class SVM finds 0 ")
    expect(page).to_have_url(re.compile("labelled=5"))
    assert link(page) == {"lesson": "1", "part": "4", "labelled": "5"}

    page.set_viewport_size({"width": 820, "height": 1180})
    expect(page.locator(".pu-stage")).to_have_class(re.compile("narrow"))
    page.wait_for_function(_STACKED)


def test_playing_labelling_and_saving(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, f"{server}/playground")
    expect(sentence(page)).to_contain_text("Trained against")
    settle(page)
    sent.clear()
    page.locator(".pu-plot .updatemenu-button", has_text="Play").click()
    expect(page).to_have_url(re.compile("step="))
    page.locator(".pu-plot .updatemenu-button", has_text="Pause").click()
    rail = page.locator(".pu-plot .slider-rail-touch-rect")
    rail.click(position={"x": rail.bounding_box()["width"] - 5, "y": 10})
    expect(sentence(page)).to_contain_text("An RBF SVM is trained")
    rail.click(position={"x": 5, "y": 10})
    expect(sentence(page)).to_contain_text("The learner gets 15 labelled positives")
    assert not sent
    assert link(page) == {"step": "points"}

    points = simulate(Setup())
    leftmost = int(points.xy[:, 0].argmin())
    page.mouse.click(*page.evaluate(_ON_SCREEN, points.xy[leftmost].tolist()), delay=50)
    expect(sentence(page)).to_contain_text("You have labelled 1 true negative")
    page.get_by_text("Unlabels", exact=True).click()
    expect(page).to_have_url(re.compile("(?=.*lasso=unlabel)(?=.*step=points)"))
    settle(page)
    first, *corners = (
        page.evaluate(_ON_SCREEN, xy) for xy in ([0, 0], [2.9, 0], [2.9, 1.9], [0, 1.9])
    )
    page.mouse.move(*first)
    page.mouse.down()
    for corner in corners:
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    circled = (points.labelled & (points.xy > 0).all(axis=1)).nonzero()[0]
    expect(sentence(page)).to_contain_text(f"gets {16 - len(circled)} labelled")
    assert link(page)["label"] == str(leftmost)
    assert link(page)["unlabel"] == "-".join(map(str, circled))

    shown = sentence(page).inner_text()
    visit(page, page.url)
    expect(sentence(page)).to_have_text(shown)

    page.get_by_role("tab", name="Four-panel still").click()
    expect(sentence(page)).to_contain_text("Four steps")
    drawing = saved(page, "Save SVG").read_text("utf-8")
    assert drawing.count("contamination") == 4
    assert all(word in drawing for word in ("Labelled positive", "Earlier boundaries", "Simulated"))
    assert saved(page, "Save PNG").read_bytes().startswith(b"\x89PNG")
