import re
from fractions import Fraction

import numpy as np
import pytest
from bs4 import BeautifulSoup

import momentum_explained as me

BOWL = me.Quadratic(curvature=2, minimum=3)
BALL = me.run(me.heavy_ball, BOWL, start=0, steps=7, lr=0.1)
PLAIN = me.run(me.gradient_descent, BOWL, start=0, steps=7, lr=0.1)
LESSON = """
    1 −6 −6 0.6 0.6
    2 −4.8 −10.2 1.62 1.08
    3 −2.76 −11.94 2.814 1.464
    4 −0.372 −11.118 3.9258 1.7712
    5 1.8516 −8.1546 4.74126 2.01696
    6 3.48252 −3.85662 5.126922 2.213568
    7 4.253844 0.782886 5.0486334 2.3708544
"""


def rows(table, part="tbody"):
    soup = BeautifulSoup(table.html, "html.parser")
    return [[cell.text.strip() for cell in row.select("th, td")] for row in soup.select(f"{part} tr")]


@pytest.mark.parametrize("start", [0, Fraction(0)])
def test_the_lessons_table_reads_the_same_in_a_terminal_and_a_page(start):
    table = me.table(BALL.again(start=start), PLAIN.again(start=start), digits=8)
    expected = [["0", "—", "0", "0", "0"], *map(str.split, LESSON.strip().splitlines())]
    assert rows(table, "thead") == [["", "momentum", "plain descent"], ["step", "g", "v", "w", "w"]]
    assert rows(table) == expected
    assert [line.split() for line in repr(table).splitlines()[3:]] == expected


def test_decimal_points_line_up_in_a_terminal():
    lines = str(me.table(BALL, columns=["v"])).splitlines()
    assert len({line.index(".") for line in lines if "." in line}) == 1


def test_runs_line_up_by_step_whatever_their_start_and_length():
    resumed = BALL.again(start=1.62, state={"v": -10.2}, first_step=2, steps=1)
    assert rows(me.table(PLAIN.again(steps=1), resumed, columns="w")) == [
        ["0", "0", ""],
        ["1", "0.6", ""],
        ["2", "", "1.62"],
        ["3", "", "2.814"],
    ]


def test_columns_and_steps_can_be_chosen():
    slowing = BALL.again(lr=lambda k: 0.1 if k < 2 else 0.01)
    table = me.table(slowing, columns=["lr", "w", "loss", "distance"], steps=np.array([2, 3]))
    assert rows(table) == [
        ["2", "0.1", "1.62", "1.9044", "1.38"],
        ["3", "0.01", "1.7394", "1.58911", "1.2606"],
    ]


def test_a_short_vector_gets_a_column_for_each_coordinate():
    table = me.table(
        me.run(me.gradient_descent, me.Quadratic(curvature=(2, 2)), start=[3, 1], steps=1, lr=0.1)
    )
    assert str(table).split()[:5] == ["step", "g_x", "g_y", "x", "y"]
    assert rows(table)[1] == ["1", "6", "2", "2.4", "0.8"]


def test_a_long_vector_is_summed_up():
    run = me.run(me.heavy_ball, me.Quadratic(curvature=2), start=np.ones(100), steps=1, lr=0.1)
    assert rows(me.table(run)) == [["0", "100"], ["1", "64"]]
    assert rows(me.table(run, columns=["w"])) == [["0", "10"], ["1", "8"]]


def test_many_runs_give_up_columns_to_fit():
    table = me.table(*(BALL.again(beta=beta) for beta in (0.5, 0.6, 0.7, 0.8, 0.9)))
    assert rows(table, "thead")[1] == ["step", *"wwwww"]
    assert max(map(len, str(table).splitlines())) <= 80


def test_a_long_run_gives_a_short_table_that_reaches_its_end():
    found = rows(me.table(PLAIN.again(steps=100_000), PLAIN.again(steps=500), columns=["w"]))
    assert len(found) < 20
    assert ["500", "3", "3"] in found
    assert found[-2:] == [["99,999", "3", ""], ["100,000", "3", ""]]


def test_it_says_at_which_step_a_run_left_the_picture():
    # The error doubles at each step, and 2**10 is the first power above a thousand.
    table = me.table(PLAIN.again(lr=1.5, steps=2000, first_step=100))
    assert str(table).endswith("plain descent diverged at step 110")
    assert "diverged at step 110" in table.html
    assert ["110", "3,072", "−3,069"] in rows(table)
    assert not re.search(r"nan|inf|e\+", str(table))


def test_what_is_left_of_a_cancelled_sum_is_shown_as_zero():
    run = me.run(me.gradient_descent, me.Quadratic(curvature=10, minimum=0.3), start=-1.1, steps=2, lr=0.1)
    assert run.g[2] != 0
    assert rows(me.table(run))[2] == ["2", "0", "0.3"]


def test_a_label_stays_text():
    table = me.table(BALL.again(label="<b>a & b</b>\n\n*c*"), PLAIN)
    assert rows(table, "thead")[0][1] == "<b>a & b</b> *c*"


def test_a_table_of_values_takes_numbers_vectors_and_markdown():
    table = me.table_of(
        [r"$\beta$", "a < b", "", "ok"], [(0.1 + 0.2, (1, -2.0), "*slow*", True), (1592, None, "x", False)]
    )
    assert rows(table) == [["0.3", "(1, −2)", "slow", "yes"], ["1,592", "—", "x", "no"]]
    assert "<mi>β</mi>" in table.html
    assert "a &lt; b" in table.html


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: me.table(), "takes runs"),
        (lambda: me.table([BALL, PLAIN]), "not list"),
        (lambda: me.table(BALL, columns=["los"]), "Did you mean 'loss'"),
        (lambda: me.table(BALL, columns=[]), "at least one"),
        (lambda: me.table(BALL, steps=[8]), "steps 0 to 7"),
        (lambda: me.table(BALL, steps=3), "list or a range"),
        (lambda: me.table(BALL, steps=[1.5]), "whole number"),
        (lambda: me.table(BALL, digits=0), "digits"),
        (lambda: me.table_of("ab", [[1, 2]]), "headers must be a list"),
        (lambda: me.table_of(["a", "b"], [[1, 2], [3]]), "row 2 has 1 cells"),
        (lambda: me.table_of(["a"], [[BALL]]), "a cell must be"),
    ],
)
def test_a_wrong_call_names_its_cause(call, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        call()


def test_medians_line_up_whether_or_not_a_range_follows():
    rows = [[me.spread([2.7, 2.7])], [me.spread([4.5, 4.6, 4.7])]]
    assert me.table_of(["later"], rows).text.splitlines()[2:] == ["2.7", "4.6 (4.5 to 4.7)"]
