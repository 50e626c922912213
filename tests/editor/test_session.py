"""The Python side of "Edit and run". It needs no browser, so it is tried here in the ordinary Python."""

import doctest
import json
import re

import pytest
from _web.python import examples, history, session
from hypothesis import given, settings
from hypothesis import strategies as st

RAN = []
NOTE = f"__import__('sys').modules[{__name__!r}].RAN.append"


class Outcome:
    def __init__(self, code, *earlier, kind="code", then="", inputs=None):
        cells = [
            {"index": index, "source": source, "inBrowser": "# not here" not in source}
            for index, source in enumerate(earlier)
        ]
        request = {"kind": kind, "code": code, "then": then, "inputs": inputs or {}}
        self.outputs = []
        RAN.clear()
        request |= {"index": len(cells), "earlier": cells}
        self.ending = session.run(json.dumps(request), self.outputs.append)
        self.text = "".join(output["text"] for output in self.of("text"))
        self.error = next(iter(self.of("error")), None)

    def of(self, kind):
        return [output for output in self.outputs if output["kind"] == kind]


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    monkeypatch.setattr(history, "remembered", {})
    monkeypatch.setattr(session.waiting, "listeners", [])


def test_only_the_cells_that_are_needed_run_and_only_once():
    cells = [
        f"{NOTE}(0)\na = 1",
        f"{NOTE}(1)\nfor lr in [5]:\n    slow = lr",
        f"{NOTE}(2)\nb = a + 1\nprint(b)",
    ]
    code = "for lr in [10]:\n    print(b * lr)"
    assert (Outcome(code, *cells).text, RAN) == ("20\n", [0, 2])
    assert (Outcome(code, *cells).text, RAN) == ("20\n", [])
    assert (Outcome("slow", *cells).text, RAN) == ("5\n", [1])
    cells[0] = f"{NOTE}(0)\na = 2"
    assert (Outcome(code, *cells).text, RAN) == ("30\n", [0, 2])


def test_a_cell_that_the_reader_has_run_is_not_run_again_for_the_next():
    slow = f"{NOTE}(0)\na = 1"
    Outcome(slow)
    assert (Outcome("a", slow).text, RAN) == ("1\n", [])


def test_nothing_leaks_from_a_later_cell_or_an_earlier_run():
    Outcome("later = 1", "a = 1")
    assert Outcome("later").error["name"] == "NameError"


STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0} = {1} + 1",
            "{0} += 2",
            "for {0} in range(2):\n    {1} = {1} + {0}",
            "if {1} > 2:\n    {0} = 0",
            "for _ in []:\n    {0} = 7",
            "def f():\n    return {0} + len(items)",
            "def g():\n    return f() + {0}",
            "def h():\n    global {0}\n    {0} = {1} + 3",
            "def h():\n    items.append({0})",
            "h()",
            "{0} = f()",
            "{0} = g()",
            "table['f'] = lambda: {0}",
            "{0} = table['f']()",
            "items.append({0})",
            "items[0] = {0}",
            "items = [{0}]",
            "{0} = sum(items)",
            "w += {0}",
            "{0} = int(w[0])",
            "{0} = int(rng.integers(100))",
        ]
    ),
    *[st.sampled_from("abc")] * 2,
)
FIRST = """import numpy as np
a = b = c = 1
items, w = [0], np.zeros(1)
rng = np.random.default_rng(0)
f = g = h = lambda: 0
table = {"f": f}"""
CELLS = st.lists(STATEMENTS, min_size=1, max_size=3).map("\n".join)
SHOWN = st.sampled_from(["a", "b", "f()", "g()", "items", "w", "table['f']()", "rng.random()"])


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(CELLS, min_size=2, max_size=6), st.lists(st.tuples(st.integers(1, 6), CELLS, SHOWN), max_size=4)
)
def test_whatever_was_edited_and_run_before_a_cell_gives_what_a_fresh_script_would(cells, edits):
    history.remembered.clear()
    cells = [FIRST, *cells]
    for place, edit, shown in [(6, "pass", "a"), *edits, *edits]:
        place = min(place, len(cells) - 1)
        cells[place] = f"{edit}\nprint(repr({shown}))"
        printed = []
        exec("\n".join(cells[: place + 1]), {"print": printed.append})
        assert Outcome(cells[place], *cells[:place]).text == f"{printed[-1]}\n"


def test_the_books_own_assertions_do_not_stand_in_the_way_of_an_edit():
    assert Outcome("b", "a = 5", "b = a\nassert b == 1").text == "5\n"
    assert Outcome("assert 1 == 2").error["name"] == "AssertionError"


@pytest.mark.parametrize(
    ("code", "name", "words", "lines"),
    [
        ("a = 1\nb = (2\n", "SyntaxError", "never closed", [2]),
        ("if True:\nprint(1)", "IndentationError", "expected an indented block", [2]),
        ("def f(w):\n    return 1 / w\n\nf(0)", "ZeroDivisionError", "division by zero", [4, 2]),
        ("def f():\n    f()\nf()", "RecursionError", "recursion", [3, 2]),
        ("import momentum_explained as me\nme.Quadratic(curvature='x')", "Error", "curvature", [2]),
        ("import no_such_library", "ModuleNotFoundError", "download the page", [1]),
        ("input()", "RuntimeError", "Write the value", [1]),
        ("raise SystemExit(3)", "SystemExit", "3", [1]),
        ("e = ValueError()\ne.add_note('a: note')\nraise e", "ValueError", "a: note", [3]),
    ],
)
def test_an_error_gives_the_cause_and_only_the_readers_lines(code, name, words, lines):
    error = Outcome(code).error
    assert name in error["name"]
    assert words in error["message"]
    assert [(frame["line"], frame["source"]) for frame in error["frames"]] == [
        (line, code.split("\n")[line - 1].strip()) for line in lines
    ]


@pytest.mark.parametrize("broken", ["a = 1\nb = a +", "a = 1\nb = a / 0"])
def test_an_error_in_an_edited_earlier_cell_says_that_it_is_there(broken):
    (frame,) = Outcome("b", "c = 1", broken).error["frames"]
    assert (frame["cell"], frame["line"]) == (1, 2)


def test_a_half_typed_cell_stands_in_the_way_only_of_those_that_need_it():
    assert Outcome("c", "c = 1", "b = (").text == "1\n"


def test_a_cell_that_needs_one_that_cannot_run_says_so():
    assert "cannot run in a browser" in Outcome("a", "a = 1  # not here").error["message"]


@pytest.mark.parametrize(
    "flood",
    ["for k in range(20_000): print(k)", "print('x' * 10**7)", "list(range(10**5))", "print('\\r' * 10**6)"],
)
def test_a_flood_is_cut_short_and_the_cell_still_ends(flood):
    outcome = Outcome(flood, then="'ended'")
    assert len(outcome.text) < 31_000
    assert outcome.text.count("\n") <= 500
    assert outcome.text.count("cut short") == 1
    assert outcome.ending["value"] == "ended"


def test_a_flood_of_tables_is_cut_short():
    outcome = Outcome(
        "import momentum_explained as me\nfor k in range(50): display(me.table_of(['k'], [[k]]))"
    )
    assert len(outcome.of("html")) == 20
    assert "cut short" in outcome.text


def test_code_behaves_as_in_a_notebook():
    assert Outcome("  a = 1\n  a + 1").text == "2\n"
    assert Outcome("1 + 1;").text == ""
    warning = "import numpy as np\nnp.float64(1e308) * 10;"
    assert all("RuntimeWarning in line 2: overflow" in Outcome(warning).text for _ in range(2))
    assert Outcome("", then="[text, 1.5]", inputs={"text": "')\n"}).ending["value"] == ["')\n", 1.5]


def test_the_script_to_copy_holds_the_needed_cells_and_names_the_figure():
    script = Outcome("b = a\nmax(b,\n  0)", "a = 3\nme.table(a)", "unused = 1").ending["script"]
    assert script == "a = 3\n\nb = a\nfigure = max(b,\n  0)\n"


def test_examples_say_which_pass():
    text = """>>> # a comment
>>> for k in range(2):
...     print(k + a)
1
2
>>> 2 / 3
0.66...
>>> 2 + 2
5
>>> 1 / 0
Traceback (most recent call last):
  ...
ZeroDivisionError: division by zero
>>> oops
"""
    outcome = Outcome(text, ">>> a = 1", kind="examples")
    assert [example["passed"] for example in outcome.of("example")] == [True, True, False, True]
    assert outcome.error["frames"][0]["line"] == 14


def test_the_page_finds_the_examples_that_doctest_finds(page_source):
    for fence in re.findall(r"(?ms)^```pycon\n(.*?)^```", page_source.read_text("utf-8-sig")):
        found = [
            (examples.PROMPT.sub("", each["source"]), each["want"])
            for each in examples.EXAMPLE.finditer(fence)
        ]
        expected = doctest.DocTestParser().get_examples(fence)
        assert [(source.strip(), want) for source, want in found] == [
            (example.source.strip(), example.want) for example in expected
        ]


@pytest.mark.parametrize("leave", ["exit()", "quit(3)", "import sys; sys.exit()"])
def test_leaving_python_ends_only_the_cell(leave):
    left = Outcome(f"print('before')\n{leave}\nprint('after')")
    assert (left.text, left.error["name"]) == ("before\n", "SystemExit")
    assert Outcome("6 * 7").text == "42\n"
