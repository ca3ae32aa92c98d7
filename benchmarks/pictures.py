"""Takes the pictures of the home page and of the tour from the running dashboard."""

import io
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driving import find_chromium, running_server, settle, visit

ROOT = Path(__file__).resolve().parent.parent
_TABLE = "[data-testid=stDataFrame]"
_NETWORK, _PLOT, _CHART = ".network canvas", ".pu-plot .nsewdrag", ".js-plotly-plot"
_THUMBNAIL = (560, 224)


class Picture(NamedTuple):
    link: str
    #: What to take for the home page, or nothing for the whole window.
    part: str = ""
    #: The shares of its width and height to keep, from the top left.
    kept: tuple[float, float] = (1, 1)
    waits_ms: int = 1500


HOME = {
    "function": Picture("gene_function", _TABLE, (0.68, 0.585)),
    "disease": Picture(
        "gene_function?dataset=human&term=HP:0001644&view=network&most=15", _NETWORK
    ),
    "targets": Picture("regulation?view=site", _CHART),
    "oncogene": Picture("regulation?dataset=human&regulator=MYC&view=network&most=15", _NETWORK),
    "list": Picture("gene_list?view=resembles", _CHART),
    "gene": Picture("gene?view=neighbours", _NETWORK),
    "rounds": Picture("gene_function?method=spe-rne&view=learning", _PLOT),
    "lesson": Picture("playground?lesson=3&part=2", _PLOT),
}
TOUR = {
    "gene-function": Picture("gene_function"),
    "regulation": Picture("regulation?view=network"),
    "gene-list": Picture("gene_list?view=modules"),
    "shortlist": Picture("gene_function?view=shortlist"),
    "spe-rne": Picture("gene_function?method=spe-rne&view=learning", waits_ms=110_000),
}


def main(names: list[str]) -> None:
    """Those of these names, or all."""
    with running_server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for folder, pictures in ((ROOT / "pages/pictures", HOME), (ROOT / "docs/images", TOUR)):
            for name, picture in pictures.items():
                if names and name not in names:
                    continue
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                visit(page, f"{address}/{picture.link}")
                page.wait_for_timeout(picture.waits_ms)
                settle(page)
                taken = page.locator(picture.part).first if picture.part else page
                image = Image.open(io.BytesIO(taken.screenshot())).convert("RGB")
                if picture.part:
                    image = _thumbnail(image, picture.kept)
                image.quantize(128).save(folder / f"{name}.png", optimize=True)
                page.close()


def _thumbnail(image: Image.Image, kept: tuple[float, float]) -> Image.Image:
    image = image.crop((2, 2, image.width * kept[0] - 2, image.height * kept[1] - 2))
    image = image.crop(image.convert("L").point(lambda grey: grey < 215).getbbox())
    image.thumbnail(_THUMBNAIL, Image.Resampling.LANCZOS)
    return image


if __name__ == "__main__":
    main(sys.argv[1:])
