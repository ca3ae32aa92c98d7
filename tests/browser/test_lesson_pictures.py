"""Under every caption stands the picture that it describes."""

import json
import re
from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from pucore.playground.lessons import LESSONS
from pucore.ui.playground.views import VIEWS
from tests.browser.driving import settle, visit

_DRAWN = """plot => ({
  marks: plot.querySelectorAll(".scatterlayer .point").length,
  places: plot.data.map(trace => [trace.x ?? null, trace.y ?? null]),
  frames: plot._transitionData._frames.length,
})"""


def expect_picture(page, setup, step):
    figure, sentences = VIEWS[setup.view].draw(setup, step)
    figure = json.loads(json.dumps(figure, default=np.ndarray.tolist))
    at = figure["layout"]["sliders"][0]["active"] if "frames" in figure else 0
    titles = [re.sub("</?b>", "", title["text"]) for title in figure["layout"]["annotations"]]
    expect(page.locator(".pu-stage p")).to_have_text(list(sentences.values())[at])
    expect(page.locator(".pu-plot .annotation-text")).to_have_text(titles)
    settle(page)
    dots = (trace["x"] for trace in figure["data"] if "markers" in trace.get("mode", ""))
    drawn = page.locator(".pu-plot").evaluate(_DRAWN)
    assert drawn["places"] == [[trace.get("x"), trace.get("y")] for trace in figure["data"]]
    assert drawn["marks"] == sum(x is not None for xs in dots for x in xs)
    assert drawn["frames"] == len(figure.get("frames", ()))
    return drawn["frames"]


def test_every_part_of_every_lesson(page, server):
    page.set_viewport_size({"width": 1024, "height": 768})
    visit(page, f"{server}/playground?lesson=1")
    frames = []
    for part in (part for lesson in LESSONS.values() for part in lesson.parts):
        expect(page.get_by_text(part.finding(part.setup))).to_be_visible()
        frames.append(expect_picture(page, part.setup, part.step))
        expect(page.locator(".pu-stage p")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name=re.compile("^(Next|Free play)")).click()
    assert max(frames) > 10


def test_raising_the_stopping_ratio_after_many_rounds(page, server):
    part = LESSONS["3"].parts[2]
    visit(page, f"{server}/playground?lesson=3&part=3")
    assert expect_picture(page, part.setup, part.step) > 10
    slider = page.get_by_role("slider", name="Stopping ratio")
    slider.press("PageUp")
    expect(page).to_have_url(re.compile("stop_ratio"))
    expect_picture(page, replace(part.setup, stop_ratio=float(slider.input_value())), part.step)
