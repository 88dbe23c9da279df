"""Pages in headless Chromium."""

import re
from contextlib import contextmanager

from dcut.report.page import write_report

FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PASTE = """() => new Promise(done => document.addEventListener("paste", event =>
    done(["plain", "html"].map(kind => event.clipboardData.getData(`text/${kind}`))), {once: true}))
"""


@contextmanager
def opened(browser, path, width=1200, **settings):
    """The page, which must load nothing, log nothing, draw every plot and fit its window."""
    tab = browser.new_page(viewport={"width": width, "height": 900}, **settings)
    problems = []
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on(
        "request", lambda request: request.url.startswith("data:") or problems.append(request.url)
    )
    tab.goto(path.as_uri())
    tab.locator("#inert").wait_for(state="detached")
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    prose = tab.locator("figcaption, #paragraph, #answer p, td").all_inner_texts()
    assert not re.search(r"\b(nan|NaN|None|undefined)\b(?! of)", " ".join(prose))
    yield tab
    tab.close()
    assert problems == [path.as_uri()]


def written(findings, folder, pdfs=False):
    pdf = (lambda name: folder / f"{name}.pdf") if pdfs else None
    write_report(findings, folder / "report.html", pdf)
    return folder / "report.html"


def said(tab, selector):
    return " ".join(tab.inner_text(selector).split())


def column(tab, name="feature"):
    number = tab.locator("#rows th").all_text_contents().index(name) + 1
    return tab.locator(f"#rows td:nth-child({number})").all_text_contents()


def listed(tab):
    return int(tab.inner_text("#position").split()[-1].replace(",", ""))


def copied(tab, button):
    """What a click on the button puts on the clipboard, as plain text and as HTML."""
    tab.click(button)
    tab.evaluate(f"void (window.pasted = ({PASTE})())")
    tab.keyboard.press("Control+v")
    return tab.evaluate("window.pasted")


def point_at(tab, target, x=0.5, y=0.5):
    target.evaluate("element => element.scrollIntoView({block: 'center'})")
    tab.evaluate(FRAMES)
    box = target.bounding_box()
    spot = box["x"] + x * box["width"], box["y"] + y * box["height"]
    tab.mouse.move(*spot)
    return spot


def shown_values(tab):
    """Of the feature whose window is opening: its name, and each sample's value."""
    tab.locator("#feature").wait_for()
    names, values = (tab.locator(f"#each {x}").all_text_contents() for x in ("th", "td:last-child"))
    return tab.text_content("#feature-name"), dict(zip(names, map(float, values), strict=True))
