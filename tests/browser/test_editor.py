"""Editing and running a cell, in a small book of its own. Few of these tests start Python, which is slow."""

import gzip
import json
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from . import conftest, engines
from .editing import PATIENCE, button, edit, editor, finished, run, status
from .test_site_pages import violations

STORED = json.loads(Path(__file__).with_name("stored-edits-v1.json").read_text(encoding="utf-8"))
SETTINGS = "rate = 0.1\nbowl = me.Quadratic(curvature=2, minimum=3)"
PAGE = f"""# Cells

```{{code-cell}}
:tags: [remove-cell]
import momentum_explained as me
```

```{{code-cell}}
{SETTINGS}
```

```{{code-cell}}
ball = me.run(me.heavy_ball, bowl, start=0, steps=6, lr=rate, beta=0.9)
print("w =", me.number(ball.w[1]))
```

```{{code-cell}}
:tags: [hide-input]
longer = ball.again(steps=40)
```

```{{code-cell}}
---
tags: [hide-input]
mystnb:
  figure: {{caption: "Lower β."}}
---
me.explore(longer, beta=(0, 0.99))
```

```{{code-cell}}
:tags: [not-in-browser]
import matplotlib
```

:::{{dropdown}} Check these numbers in Python
```pycon
>>> 0.1 * 6
0.6...
```
:::
"""
# Everything but Python itself, for tests of the editor alone.
NO_PYTHON = "window.Worker = class { postMessage() {} terminate() {} }"


@pytest.fixture(scope="module")
def built(new_book):
    book = new_book()
    book.page("cells", PAGE)
    book.page("other", "# Other\n\n```{code-cell}\n6 * 7\n```\n")
    assert (build := book.build()).ok, build.last_lines
    return book.html


@pytest.fixture(scope="module")
def home(built, serve):
    return serve(built)


@pytest.fixture
def visit(open_url, home):
    return lambda *args, **options: open_url(f"{home}pages/cells.html", *args, **options)


def cells_of(page):
    """The settings, the run, the folded figure, the one without a button, and the examples."""
    return page.locator(".cell:has(.cell_input)").all()


def stored(page):
    return page.evaluate("({...localStorage})")


def notebook_of(page):
    page.get_by_label("Download, print or edit").click()
    with page.expect_download() as download:
        page.locator('a[href$=".ipynb"]').click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    return notebook


def test_a_reader_edits_runs_errs_stops_and_restores(visit):
    page = visit(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    settings, ball, figure, _, examples = cells_of(page)
    shown = ball.locator(".cell_output")

    assert run(edit(ball)) == "Done."
    assert shown.inner_text().strip() == "w = 0.6"
    editor(edit(settings)).fill(SETTINGS.replace("0.1", "0.25"))
    assert "An earlier cell has changed" in status(ball).text_content()
    assert "your edit of an earlier cell" in run(ball)
    assert shown.inner_text().strip() == "w = 1.5"

    # With these, the first step lands on the minimum, and nothing carries the ball further.
    assert "shows nothing" in run(settings, SETTINGS.replace("0.1", "0.5"))
    button(ball, "Restore").click()
    run(edit(figure))
    expect(figure.locator(".live-on")).to_have_count(1, timeout=PATIENCE)
    figure.locator("input[type=text][name=beta]").fill("0")
    page.keyboard.press("Enter")
    expect(figure.locator(".live-story")).to_contain_text("settled after 1 step")
    assert "Lower β." in figure.locator("figcaption").inner_text()
    figure.get_by_label("Share or save").click()
    button(figure, "Copy Python").click()
    expect(figure.locator(".live-message")).to_contain_text("copied", timeout=PATIENCE)
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "rate = 0.5" in copied
    assert "figure = me.explore(longer" in copied
    figure.get_by_label("Share or save").click()
    button(figure, "Copy link").click()
    expect(figure.locator(".live-message")).to_contain_text("It opens the book's own figure")

    assert run(ball, "def f(w):\n    return w / 0\nf(1)") == "ZeroDivisionError in line 2."
    assert "Line 2, in f: return w / 0" in ball.locator(".python-error").inner_text()
    assert ball.locator(".blamed").inner_text().strip() == "return w / 0"
    assert run(edit(examples)) == "The check passes."
    assert run(examples, ">>> 2 + 2\n5\n>>> 1\n1") == "1 of 2 checks fails."
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_selector(f"html[data-theme={scheme}]")
        assert not violations(page)

    markup = "<img src=x onerror=alert(1)>"
    run(ball, f"print({markup!r})\nraise ValueError({markup!r})")
    assert ball.inner_text().count(markup) >= 2
    assert ball.locator("img[src=x]").count() == 0

    editor(ball).fill("while True:\n    print('again')")
    button(ball, "Run").click()
    expect(shown).to_contain_text("cut short", timeout=PATIENCE)
    expect(ball.get_by_role("progressbar")).to_be_visible()
    button(ball, "Stop").click()
    assert finished(ball) == "Stopped."
    assert run(ball, "rate") == "Done. It used your edit of an earlier cell."
    assert shown.inner_text().strip() == "0.5"

    button(ball, "Restore").click()
    assert shown.inner_text().strip() == "w = 0.6"
    assert "me.run(me.heavy_ball" in editor(ball).inner_text()

    page.reload()
    assert "did not use your saved edit" in run(edit(ball))
    assert shown.inner_text().strip() == "w = 0.6"


def test_python_is_fetched_on_request_can_be_retried_and_is_kept_for_other_pages(browser, built, monkeypatch):
    asked, lost = [], {"cell.js", "libraries.zip.gzip"}

    class Unreliable(conftest.Handler):
        def send_head(self):
            asked.append(path := urlsplit(self.path).path.removeprefix(f"{conftest.SUBPATH}/"))
            return self.send_error(503) if Path(path).name in lost else super().send_head()

    monkeypatch.setattr(conftest, "Handler", Unreliable)
    # A context of its own, since Playwright turns the cache off where it watches requests.
    with conftest.serving(built) as home, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{home}pages/cells.html")
        assert {Path(path).name for path in asked if "/web/editor/" in path} == {"start.js", "start.css"}
        assert not [path for path in asked if "/vendor/" in path or "/python/" in path]
        asked.clear()
        ball = cells_of(page)[1]
        button(ball, "Edit and run").click()
        expect(ball.locator(".edit")).to_contain_text("The download failed", timeout=PATIENCE)
        lost.remove("cell.js")
        assert "could not be downloaded" in run(edit(ball))
        lost.clear()
        assert run(ball) == "Done."

        bodies = {path: (built / path).read_bytes() for path in asked if (built / path).is_file()}
        # A host can be trusted to compress scripts and styles, and nothing else.
        sent = [
            gzip.compress(body) if path.endswith((".js", ".css")) else body for path, body in bodies.items()
        ]
        assert 5e6 < sum(map(len, sent)) <= 10e6
        asked.clear()
        page.goto(f"{home}pages/other.html")
        assert run(edit(page.locator(".cell"))) == "Done."
        assert not [path for path in asked if path.endswith((".gzip", ".zip", ".whl"))]


def test_the_keyboard_gets_in_and_out_and_types_what_it_likes(visit):
    page = visit(before=NO_PYTHON)
    settings = cells_of(page)[0]
    button(settings, "Edit and run").press("Enter")
    expect(editor(settings)).to_be_focused(timeout=PATIENCE)
    page.keyboard.press("Control+a")
    page.keyboard.type("if 1 / 2:\na")
    assert settings.locator(".cm-line").all_text_contents() == ["if 1 / 2:", "    a"]
    page.keyboard.press("Tab")
    expect(button(settings, "Run")).to_be_focused()
    button(settings, "Restore").press("Enter")
    editor(settings).press("Control+z")
    assert "1 / 2" in editor(settings).inner_text()


def test_on_a_phone_the_editor_fits_and_does_not_zoom(visit):
    page = visit("phone", before=NO_PYTHON)
    ball = edit(cells_of(page)[1])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert editor(ball).evaluate("(box) => getComputedStyle(box).fontSize") == "16px"
    assert not violations(page, runOnly=["scrollable-region-focusable", "target-size"])


def test_from_disk_the_button_says_what_is_needed(open_url, built):
    settings, *_, elsewhere, _ = cells_of(open_url((built / "pages/cells.html").as_uri()))
    button(settings, "Edit and run").click()
    expect(settings.get_by_role("status")).to_contain_text("python3 -m http.server")
    assert button(elsewhere, "Edit and run").count() == 0


def test_an_edit_outlasts_a_reload_follows_another_tab_and_goes_with_restore(visit):
    page = visit(before=NO_PYTHON)
    settings = cells_of(page)[0]
    editor(edit(settings)).fill("rate = 2")
    page.reload()
    expect(settings.get_by_role("status")).to_have_text("Your edit is saved.")
    expect(editor(edit(settings))).to_have_text("rate = 2")

    other = page.context.new_page()
    other.goto(page.url)
    editor(edit(cells_of(other)[0])).fill("rate = 3")
    expect(editor(settings)).to_have_text("rate = 3")
    button(settings, "Restore").click()
    expect(editor(cells_of(other)[0])).to_contain_text("rate = 0.1")
    assert not [key for key in stored(page) if ":edit:" in key]


def test_stored_edits_survive_an_edition_that_changed_or_dropped_their_cells(visit):
    page = visit(before=NO_PYTHON)
    page.evaluate("(entries) => Object.assign(localStorage, entries) && null", STORED)
    page.reload()
    expect(page.locator(".stray-edit pre")).to_have_text('gone = "<b>β</b>"')
    settings = edit(cells_of(page)[0])
    assert "rate = 0.25  # mine" in editor(settings).text_content()
    assert "The book's code has changed" in status(settings).text_content()
    assert 'gone = "<b>β</b>"' in notebook_of(page).cells[-1].source

    page.get_by_role("button", name="Discard this edit").click()
    left = stored(page)
    assert [key in left for key in STORED] == [False, False, True, True]


def test_an_edit_that_has_lost_its_cell_does_not_replace_the_same_line_of_another(visit):
    page = visit(before=NO_PYTHON)
    stray = {"version": 1, "original": "rate = 0.1", "code": "rate = 9"}
    key = "momentum-explained:edit:pages/cells#cell-00000000-0"
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(stray)])
    *others, last = notebook_of(page).cells
    assert SETTINGS in [cell.source for cell in others]
    assert (last.cell_type, "rate = 9" in last.source) == ("markdown", True)


@pytest.mark.parametrize("storage", ["", "Storage.prototype.setItem = () => { throw new Error('full'); }"])
def test_the_notebook_has_the_edits_and_installs_from_this_site(visit, home, built, storage):
    page = visit(before=f"{NO_PYTHON};{storage}")
    _, _, figure, _, examples = cells_of(page)
    editor(edit(figure)).fill("longer = '$&'")
    assert ("not keeping your edit" in status(figure).text_content()) == bool(storage)
    editor(edit(examples)).fill(">>> 1 + 1\n2")
    notebook = notebook_of(page)

    install, *code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert install.source.endswith(f"{home}_static/{next(built.glob('_static/*.whl')).name}")
    assert [cell.source.split()[0] for cell in code] == ["import", "rate", "ball", "longer", "import"]
    assert (code[3].source, code[3].outputs) == ("longer = '$&'", [])
    assert ">>> 1 + 1" in notebook.cells[-1].source


@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
def test_an_edit_runs_in_other_browsers(installed, home, tmp_path, engine):
    cell = "document.querySelectorAll('.cell:has(.cell_input)')[1]"
    with engine(installed, tmp_path) as tab:
        tab.go(f"{home}pages/cells.html")
        tab.click(f"{cell}.querySelector('.edit > button')")
        tab.until(f"document.activeElement === {cell}.querySelector('[role=textbox]')")
        tab.press(f"rate = 0.3{engines.ENTER}")
        tab.click(f"{cell}.querySelector('.run')")
        tab.until(f"!!{cell}.querySelector('.state > span').textContent", seconds=PATIENCE / 1000)
        assert tab.ask(f"{cell}.querySelector('.state > span').textContent") == "Done."
        assert tab.ask(f"{cell}.querySelector('.cell_output').textContent.trim()") == "w = 1.8"
