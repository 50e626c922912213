"""The course's own features, each on a small input and a large one."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .builds import ROOT
from .measure import Row, duration, timed
from .pages import SITE, browsing

EXPORTED = json.loads((ROOT / "tests/browser/exported-work-v1.json").read_text(encoding="utf-8"))
ENTRIES = 10, 2000
STUDENTS = 30, 1000


def cost(tab, action, done):
    """Main-thread time from an action until this selector finds its result."""
    before = tab.busy()
    action()
    tab.page.wait_for_selector(done)
    return tab.busy() - before


def round_trip(visit, count):
    """The times to import this many written answers, to export them, and to clear them."""
    entries = {f"answer:a{k}": {"version": 1, "text": f"Answer {k}. " * 40} for k in range(count)}
    text = json.dumps(EXPORTED | {"entries": entries})
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    with visit(SITE, "index.html") as tab:
        page = tab.page
        page.wait_for_selector(".live-on")
        page.locator(".your-work").scroll_into_view_if_needed()

        def until(words, action):
            return cost(tab, action, f".your-work [role=status]:has-text('{words}')")

        imported = until("Imported", lambda: page.set_input_files(".your-work [type=file]", file))
        assert page.evaluate("localStorage.length") >= count
        exported = until("Exported", lambda: page.click("[data-action=export]"))
        page.click("[data-action=ask]")
        return imported, exported, until("cleared", lambda: page.click("[data-action=clear]"))


def meaning(visit):
    """The times to show a page's first meaning, which loads the glossary, and to show a later one."""
    with visit(SITE, "why/limits.html") as tab:
        terms, times = tab.page.locator("section > p a.term"), []
        for k in (0, 1):
            terms.nth(k).scroll_into_view_if_needed()
            tab.page.wait_for_timeout(300)
            times.append(cost(tab, terms.nth(k).focus, "#meaning:popover-open"))
            tab.page.keyboard.press("Escape")
        return times


def worksheets(count):
    with TemporaryDirectory() as folder:
        command = [sys.executable, ROOT / "scripts/worksheets.py", str(count), "--out", Path(folder)]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def features():
    with browsing() as visit:
        small, large = (round_trip(visit, count) for count in ENTRIES)
        first, later = meaning(visit)
    for verb, few, many in zip(("Importing", "Exporting", "Clearing"), small, large, strict=True):
        yield Row(f"{verb} {ENTRIES[1]:,} answers", duration(many), f"{duration(few)}, {ENTRIES[0]} answers")
    yield Row("A page's first meaning from the glossary", duration(first), f"{duration(later)}, a later one")
    few, many = map(worksheets, STUDENTS)
    yield Row(
        f"Worksheets for {STUDENTS[1]:,} students", duration(many), f"{duration(few)}, {STUDENTS[0]} students"
    )
