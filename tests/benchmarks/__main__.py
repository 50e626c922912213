"""Measure the book beside its baselines, and print a Markdown table."""

import argparse
import os
import platform

from . import builds, course, editor, package, pages, surface
from .measure import HEADER

ROWS = {
    "weight": pages.weight,
    "load": pages.load,
    "slider": pages.slider,
    "surface": surface.turning,
    "python": editor.start,
    "redraw": editor.redraw,
    "course": course.features,
    "cold": builds.cold,
    "edit": builds.edit,
    "run": package.run,
    "sweep": package.sweep,
    "derived": package.derived,
    "import": package.importing,
    "displays": package.displays,
}

parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
parser.add_argument("rows", nargs="*", help=f"any of: {', '.join(ROWS)} (default: all)")
chosen = " ".join(parser.parse_args().rows).lower().replace(",", " ").split() or list(ROWS)
if unknown := [name for name in chosen if name not in ROWS]:
    parser.error(f"there is no row {unknown[0]!r}; the rows are: {', '.join(ROWS)}")

machine = f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}"
print(f"{machine}, Python {platform.python_version()}\n\n{HEADER}", flush=True)
for name in chosen:
    for row in ROWS[name]():
        print(row, flush=True)
