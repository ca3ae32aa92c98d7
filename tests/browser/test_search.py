from pathlib import Path
from urllib.parse import quote

from pucore.ui.widgets import search

ANSWER = """async ([script, title]) => {
  const { default: mount } = await import(script);
  const data = { label: "", chosen: "", hint: "", query: "", hits: [[title, "", title]] };
  mount({ parentElement: document.body, data });
}"""


def test_the_options_follow_the_data_when_the_query_stays_the_same(page):
    script = Path(search.__file__).with_suffix(".js").read_text("utf-8")
    page.set_content(search._HTML)
    for title in ("sporulation", "cardiomyopathy"):
        page.evaluate(ANSWER, [f"data:text/javascript,{quote(script)}", title])
        assert page.locator("[role=option]").text_content().strip() == title
