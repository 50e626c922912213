"""Tables of runs, and of any computed values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from numbers import Real

import numpy as np

from .. import checks
from ..rules import Value
from ..trajectory import Trajectory
from . import words
from .columns import AXES, entry, quantities
from .display import Shown, needing, prose
from .numbers import number
from .worked_type import Name, symbol

MOST_ROWS, FIRST_ROWS, LAST_ROWS = 21, 8, 3
WIDEST = 80
GAP, NOTHING = "⋮", "—"
NUMERAL = re.compile(r"−?[\d,]+(\.\d+)?")


@dataclass
class Column:
    """A heading and its cells, as text. ``html`` holds the markup of those that are more than text."""

    heading: str
    cells: list[str]
    html: dict[str, str]
    group: str = ""
    numeric: bool = True

    def tails(self) -> list[int]:
        """How many characters each cell is short after its decimal point, so that the points line up."""
        found = [NUMERAL.fullmatch(cell) for cell in self.cells]
        if any(not match and len(cell) > 1 for match, cell in zip(found, self.cells, strict=True)):
            return [0] * len(found)
        lengths = [len(match[1] or "") if match else 0 for match in found]
        return [max(lengths) - length for length in lengths]


def _width(text: str) -> int:
    return len(text.replace("\u0302", ""))


def _as_text(columns: list[Column]) -> list[str]:
    blocks = []
    for group, members in groupby(columns, lambda column: column.group):
        parts = []
        for column in members:
            cells = [cell + " " * tail for cell, tail in zip(column.cells, column.tails(), strict=True)]
            width = max(map(_width, [column.heading, *cells]))
            padded = [(" " * (width - _width(x)), x) for x in (column.heading, "─" * width, *cells)]
            parts.append(["".join(pair if column.numeric else pair[::-1]) for pair in padded])
        lines = ["  ".join(row) for row in zip(*parts, strict=True)]
        width = max(len(group), len(lines[1]))
        blocks.append([group.center(width), *(" " * (width - _width(line)) + line for line in lines)])
    lines = ["    ".join(row).rstrip() for row in zip(*blocks, strict=True)]
    return lines if lines[0] else lines[1:]


def _as_html(columns: list[Column], notes: Sequence[str]) -> str:
    def cell(tag: str, place: int, text: str, more: str = "") -> str:
        column = columns[place]
        kinds = ["words"] * (not column.numeric) + ["first"] * (
            column.group != columns[max(place - 1, 0)].group
        )
        more += f' class="{" ".join(kinds)}"' if kinds else ""
        return f"<{tag}{more}>{column.html.get(text, escape(text))}</{tag}>"

    head = ""
    if any(column.group for column in columns):
        for group, members in groupby(columns, lambda column: column.group):
            span = len(list(members))
            head += f'<th colspan="{span}" scope="colgroup">{escape(group)}</th>' if group else "<td></td>"
        head = f'<tr class="groups">{head}</tr>'
    headings = (cell("th" if each.heading else "td", i, each.heading) for i, each in enumerate(columns))
    cells = [
        # A decimal point is about half as wide as a digit.
        [
            cell("td", i, text, f' style="--tail:{tail - 0.5 * ("." not in text):g}"' if tail else "")
            for text, tail in zip(column.cells, column.tails(), strict=True)
        ]
        for i, column in enumerate(columns)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    table = f"<table><thead>{head}<tr>{''.join(headings)}</tr></thead><tbody>{body}</tbody></table>"
    below = "".join(f"<p>{escape(note)}</p>" for note in notes)
    return f'<div class="me-table scrolls" style="--columns:{len(columns)}">{table}{below}</div>'


def _show(columns: list[Column], notes: Sequence[str] = ()) -> Shown:
    return Shown(
        "\n".join([*_as_text(columns), *notes]), _as_html(columns, notes), needing("text/table.css").assets
    )


def _cell(value: Value, digits: int) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real | np.ndarray | list | tuple | None):
        raise TypeError(f"a cell must be a number, a vector, text or None, not {value!r}")
    return NOTHING if value is None else number(value, digits).replace("undefined", NOTHING)


def table_of(headers: Sequence[str], rows: Iterable[Iterable[Value]], *, digits: int = 6) -> Shown:
    """A table of any values, in the style of :func:`table`.

    Args:
        headers: One heading for each column. Like any text in a cell, it is Markdown with ``$maths$``.
        rows: Each a number, a vector, a text or ``None`` for every column.
        digits: Significant digits, at most.

    >>> import momentum_explained as me
    >>> me.table_of(["β", "1/(1 − β)"], [(beta, 1 / (1 - beta)) for beta in (0.5, 0.9, 0.99)])
       β  1/(1 − β)
    ────  ─────────
    0.5           2
    0.9          10
    0.99        100
    """
    checks.count("digits", digits, least=1)
    if isinstance(headers, str) or not len(headers):
        raise TypeError(f"headers must be a list of headings, such as ['β', 'steps'], not {headers!r}")
    grid = [list(row) if np.iterable(row) and not isinstance(row, str) else [row] for row in rows]
    for place, row in enumerate(grid, 1):
        if len(row) != len(headers):
            raise ValueError(f"row {place} has {len(row)} cells, but there are {len(headers)} headers")
    columns = []
    for heading, *values in zip(headers, *grid, strict=True):
        heading, *cells = (_cell(value, digits) for value in (heading, *values))
        html = {text: prose(text) for text in (heading, *cells) if re.search(r"\$.+\$|`|\*.+\*|\]\(", text)}
        if re.fullmatch(r"\$[^$]+\$", heading):  # Some screen readers take a bare formula for no heading.
            html[heading] = f'<span class="unseen">value of</span>{html[heading]}'
        numeric = any(re.match(r"\(?−?[\d∞][^A-Za-z]*$", cell) for cell in cells)
        # Where some medians have a range after them, only their left ends line up.
        numeric &= not any(re.search(r" \(\S+ to \S+\)$", cell) for cell in cells)
        columns.append(Column(heading, cells, html, numeric=numeric))
    return _show(columns)


def _usual_steps(runs: Sequence[Trajectory]) -> list[int | None]:
    """Every step of a short table. Of a long one: the start, the end, and where something happens."""
    first, last = min(run.first_step for run in runs), max(run.first_step + run.steps for run in runs)
    if last - first < MOST_ROWS:
        return list(range(first, last + 1))
    steps = {*range(first, first + FIRST_ROWS), *range(last - LAST_ROWS + 1, last + 1)}
    steps |= {run.first_step + k for run in runs for k in (0, run.diverged or 0, run.steps)}
    steps |= {step + 1 for step in steps if step + 2 in steps}  # A gap of one row saves nothing.
    shown: list[int | None] = []
    for step in sorted(steps):
        shown += [step] if step == first or step - 1 in steps else [None, step]
    return shown


def _chosen_steps(runs: Sequence[Trajectory], steps: Iterable[int]) -> list[int | None]:
    if not np.iterable(steps):
        raise TypeError(f"steps must be a list or a range of steps, such as [0, 1, 10], not {steps!r}")
    chosen = [checks.count("each of steps", step) for step in steps]
    for step in chosen:
        if not any(0 <= step - run.first_step <= run.steps for run in runs):
            spans = ", ".join(f"{run.first_step} to {run.first_step + run.steps}" for run in runs)
            raise ValueError(f"steps holds {step}, but the runs have steps {spans}")
    return [*chosen]


def _columns_of(run: Trajectory, name: str, group: str, steps: list[int | None], digits: int) -> list[Column]:
    """One column for a number, one for each coordinate of a short vector, or the length of a long one."""
    rows = {step: step - run.first_step for step in steps if step is not None}
    values = {step: np.ravel(entry(run, name, k)) for step, k in rows.items() if 0 <= k <= run.steps}
    size = np.size(entry(run, name, 0))
    inks = [symbol(Name(name, axis)) for axis in (AXES[:size] if 1 < size <= len(AXES) else [""])]
    typeset = len(name) <= 2 or name in words.SYMBOLS
    headings = [(ink.text, f'<math aria-label="{ink.text}">{ink.mathml}</math>' * typeset) for ink in inks]
    if size > len(AXES):
        headings = [(f"length of {name}", "")]
        values = {step: np.hypot.reduce(value, keepdims=True) for step, value in values.items()}
    return [
        Column(
            text,
            [_cell(values[step][i], digits) if step in values else "" for step in steps],
            {text: html} if html else {},
            group,
        )
        for i, (text, html) in enumerate(headings)
    ]


def _offered(run: Trajectory) -> list[str]:
    numeric = [
        name
        for name, value in run.settings.items()
        if name in run.schedules or not (checks.is_option(value) or callable(value))
    ]
    return ["g", *run.state, "w", "loss", "distance", *numeric]


def _layouts(runs: Sequence[Trajectory]) -> list[list[list[str]]]:
    """The columns for each run, from the fullest choice to the narrowest."""
    least = [["w" if np.size(run.start) <= len(AXES) else "loss"] for run in runs]
    # In company, a run without state is there to be compared with.
    full = [
        quantities(run) if few == ["w"] and (run.state or len(runs) == 1) else few
        for run, few in zip(runs, least, strict=True)
    ]
    return [full, [[name for name in names if name != "g"] for names in full], least]


def table(
    *runs: Trajectory,
    columns: Sequence[str] | None = None,
    steps: Iterable[int] | None = None,
    digits: int = 6,
) -> Shown:
    """Runs side by side, a row for each step. Under it, a line for each run that diverged.

    Args:
        *runs: They may differ in length, and in the step at which they begin.
        columns: Any of ``"g"``, the state, ``"w"``, ``"loss"``, ``"distance"`` and the settings.
            By default the gradient, the state and ``w``, as far as they fit.
        steps: The steps to show. By default all of a short run, and the ends of a long one.
        digits: Significant digits, at most.

    >>> import momentum_explained as me
    >>> ball = me.run(me.heavy_ball, me.Quadratic(curvature=2, minimum=3), start=0, steps=2, lr=0.1)
    >>> me.table(ball, me.run(me.gradient_descent, ball.objective, start=0, steps=2, lr=0.1))
                 momentum        plain descent
    step       g      v     w                w
    ────    ────  ─────  ────             ────
       0     —      0    0                0
       1    −6     −6    0.6              0.6
       2    −4.8  −10.2  1.62             1.08
    """
    words.check_runs(runs, "table")
    checks.count("digits", digits, least=1)
    shown = _usual_steps(runs) if steps is None else _chosen_steps(runs, steps)
    if columns is None:
        layouts = _layouts(runs)
    else:
        columns = [columns] if isinstance(columns, str) else [str(name) for name in columns]
        if not columns:
            raise ValueError("columns must name at least one, such as columns=['w']")
        checks.names(columns, dict.fromkeys(n for run in runs for n in _offered(run)), "table has no column")
        layouts = [[[name for name in columns if name in _offered(run)] for run in runs]]
    labels = [" ".join(label.split()) for label in words.labels(runs)]
    for layout in layouts:
        found = [Column("step", [GAP if step is None else number(step) for step in shown], {})]
        for run, label, names in zip(runs, labels, layout, strict=True):
            group = label if len(runs) > 1 or run.label else ""
            found += [column for name in names for column in _columns_of(run, name, group, shown, digits)]
        if max(map(len, _as_text(found))) <= WIDEST:
            break
    notes = [
        f"{label} {words.outcome(run)}"
        for run, label in zip(runs, labels, strict=True)
        if run.diverged is not None
    ]
    return _show(found, notes)
