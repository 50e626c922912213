"""What the canvas painter draws: the arrows of a step, gliding balls, and what stands out."""

from pathlib import Path

import numpy as np
import pytest

import momentum_explained as me
from momentum_explained.figure import markup
from momentum_explained.figure.layout import lay_out
from momentum_explained.figure.scene import compose
from momentum_explained.figure.style import COLORS

WATCH = Path(__file__).with_name("painted.js").read_text(encoding="utf-8")
BOWL = me.Quadratic(curvature=2, minimum=3)
BALL = me.run(me.heavy_ball, BOWL, start=0, steps=20, lr=0.1)
PAINT = """(changes) => {
    const { stage, variant, values, results } = document.querySelector(".live").figure;
    stage.paint(variant.panels, { values, results, step: 20, hurried: false, ...changes });
    const { lines, texts, discs } = document.querySelectorAll("canvas")[1].painted;
    const flat = (line) => ({ ...line, clip: null, points: line.points.map(({ x, y }) => [x, y]) });
    const { area } = stage.painters[0];
    const balls = discs.filter(({ radius }) => radius > 7).map((disc) => area.numbersAt(disc));
    return { lines: lines.map(flat), texts, balls };
}"""


@pytest.fixture
def painting(open_html):
    """``painting(figure)`` gives a function that paints a moment, and returns what the first panel shows."""

    def painting(figure):
        page = open_html(figure._repr_html_(), before=WATCH)
        page.wait_for_selector(".live-on")
        return lambda **changes: page.evaluate(PAINT, changes)

    return painting


def arrow(shown, color):
    """Its tail and its tip."""
    *_, shaft, head = (
        np.array(x["points"]) for x in shown["lines"] if x["color"] == color and not x["width"]
    )
    return (shaft[0] + shaft[3]) / 2, head[1]


def test_the_close_up_follows_the_step_with_the_numbers_of_the_hand_calculation(painting):
    paint = painting(me.explore(BALL, "close-up"))
    for step, (kept, push) in {2: ("0.54", "0.48"), 5: ("1", "−0.185")}.items():
        texts = {each["text"] for each in paint(step=step)["texts"]}
        assert {f"kept velocity: {kept}", f"+ new push: {push}"} <= texts
    lengths = [
        np.diff(arrow(paint(step=2), COLORS[name]), axis=0)[0, 0] for name in ("orange", "blue", "ink")
    ]
    assert lengths[2] > 200
    assert np.divide(lengths, lengths[2]) == pytest.approx([0.54 / 1.02, 0.48 / 1.02, 1], abs=1e-3)


def test_nesterovs_arrows_lie_tip_to_tail_and_point_the_right_way(painting):
    run = me.run(me.nesterov, me.Quadratic(curvature=(1, 4)), start=(-6, 3), steps=20, lr=0.1, beta=0.8)
    shown = painting(me.explore(run, "close-up"))(step=3)
    kept, push, step = (np.array(arrow(shown, COLORS[name])) for name in ("orange", "blue", "ink"))
    assert np.array([kept[0], kept[1], push[1]]) == pytest.approx(
        np.array([step[0], push[0], step[1]]), abs=0.01
    )
    ahead = run.w[2] + 0.8 * (run.w[2] - run.w[1])
    across, down = push[1] - push[0]
    assert -down / across == pytest.approx(4 * ahead[1] / ahead[0], rel=1e-3)


def test_between_steps_the_ball_rolls_on_the_ground_with_a_trail(painting):
    paint = painting(me.explore(BALL, "landscape"))
    paused, playing = paint(step=1.5), paint(step=1.5, playing=True)
    assert playing["balls"] == [pytest.approx([1.11, (1.11 - 3) ** 2])]
    assert (
        max(line["width"] for line in paused["lines"]) < 3 < max(line["width"] for line in playing["lines"])
    )


def test_a_highlighted_thing_is_bolder_and_the_rest_fades(painting):
    paint = painting(me.explore(BALL, BALL.again(rule=me.nesterov), me.Panel(me.Line("w", label=""))))

    def looks(highlighted):
        lines = paint(highlighted=highlighted)["lines"]
        return {line["color"]: (line["width"], line["opacity"]) for line in lines}

    usual, lit = looks(None), looks("Nesterov")
    assert looks("no such thing") == usual
    assert lit[COLORS["purple"]][0] > usual[COLORS["purple"]][0]
    assert lit[COLORS["orange"]][1] < 0.5 < lit[COLORS["purple"]][1]


def test_recorded_losses_and_a_sweep_are_painted_without_matplotlib(open_html):
    grid = me.sweep(me.heavy_ball, BOWL, start=0, steps=20, lr=[[0.01], [0.1], [1]], beta=[0, 0.5, 0.9])
    sheets = lay_out(compose([{"train": [9, 7, None, 2, 1]}, grid]))
    page = open_html(markup.plot(sheets)._repr_html_(), before=WATCH)
    page.wait_for_selector(".live-on")
    _, curve, chart, _ = page.evaluate(
        """[...document.querySelectorAll("canvas")].map(({ painted: { lines, texts } }) =>
            ({ pieces: lines.map((line) => line.points.length), texts: texts.map(({ text }) => text) }))"""
    )
    assert curve == {"pieces": [2, 2], "texts": ["train"]}
    assert {"learning rate η", "momentum β"} <= set(chart["texts"])
    assert chart["pieces"]


@pytest.mark.parametrize("density", [1, 2])
def test_a_canvas_is_not_stretched_in_a_panel_of_any_size(open_html, density):
    figure = me.explore(BALL, beta=(0, 0.99))._repr_html_()
    page = open_html(f'<div style="width:701.3px">{figure}</div>', device_scale_factor=density)
    page.wait_for_selector(".live-on")
    for canvas in page.locator(".panel canvas").all():
        box, pixels = canvas.bounding_box(), canvas.evaluate("({ width, height }) => [width, height]")
        assert pixels == [density * box["width"], density * box["height"]]
