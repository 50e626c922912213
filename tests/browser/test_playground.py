"""The playground's own parts: tuning, and the reader's function and rule."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import momentum_explained as me

PATH = """(root, label) => {
    root.figure.render(true);
    return root.figure.results.find(({run}) => run.label === label).rows.map(({w}) => w);
}"""
PATIENCE = 90_000


def path_of(page, label):
    return np.array(page.locator(".live").evaluate(PATH, label))


def slider(page, name):
    return page.locator(f"[type=text][name={name}]")


def race_on(page, formula, reach="5"):
    page.locator("[name=formula]").fill(formula)
    page.locator("[name=reach]").fill(reach)
    page.get_by_role("button", name="Race on it").click()
    return page.locator("#own-function")


def run_rule(page, code):
    page.get_by_role("textbox", name="Python code").fill(code)
    page.get_by_role("button", name="Run", exact=True).click()
    return page.locator(".workbench")


def wait_for_tuning(page):
    expect(page.locator(".live")).to_contain_text("best learning rate", timeout=PATIENCE)


def test_tuning_finds_the_rates_that_theory_gives_also_from_disk(open_url, site):
    page = open_url((site / "playground.html").as_uri())
    page.locator("[value=bowl]").click()
    page.get_by_role("button", name="Tune for me").click()
    wait_for_tuning(page)
    # On a round bowl of curvature 1, a step of 1 lands on the minimum.
    expect(slider(page, "plain_lr")).to_have_value("1")
    page.locator("[value='narrow valley']").click()
    page.get_by_role("button", name="Tune for me").click()
    expect(slider(page, "lion_lr")).not_to_have_value("0.03", timeout=PATIENCE)
    wait_for_tuning(page)
    assert float(slider(page, "plain_lr").input_value()) == pytest.approx(2 / (1 + 25), rel=0.02)


def test_a_slip_gets_advice_before_python_is_fetched_and_the_text_is_kept(visit):
    page = visit("playground.html")
    page.get_by_text("Type a function of your own").click()
    expect(race_on(page, "<b>x</b>")).to_contain_text("“b” is not known")
    expect(race_on(page, "x^2", reach="wide")).to_contain_text("one number")
    expect(race_on(page, "sin x")).to_contain_text("sin(x)")
    assert page.workers == []
    page.reload()
    expect(page.locator("[name=formula]")).to_have_value("sin x")


def test_a_typed_function_and_an_edited_rule_join_the_race_with_working_sliders(visit):
    page = visit("playground.html")
    page.get_by_text("Type a function of your own").click()
    expect(race_on(page, "sqrt(-1 - x^2)")).to_contain_text("no value at any point", timeout=PATIENCE)
    expect(race_on(page, "(x - 1)^2 + 2y²", reach="2,5")).to_contain_text("Read as", timeout=PATIENCE)
    wait_for_tuning(page)
    slider(page, "plain_lr").fill("0.1")
    path = path_of(page, "plain descent")
    assert np.abs(path[0]).max() < 2.5
    assert path[5] == pytest.approx([1 + (path[0, 0] - 1) * 0.8**5, path[0, 1] * 0.6**5])

    page.get_by_text("Write a rule of your own").click()
    page.get_by_role("button", name="Edit and run").click()
    branching = "def my_rule(grad, w, *, lr):\n    return w - lr * grad(w) if w[0] > 0 else w"
    expect(run_rule(page, branching)).to_contain_text("np.where", timeout=PATIENCE)
    ball = "def my_rule(grad, w, u=0, *, lr, beta, boost=2):\n    u = beta * u - boost * lr * grad(w)\n"
    expect(run_rule(page, ball + "    return w + u, u")).to_contain_text("has joined", timeout=PATIENCE)
    for name, value in {"my_lr": "0.02", "beta": "0.8", "sigma": "0.5"}.items():
        slider(page, name).fill(value)
    ground = me.Noisy(me.Quadratic(curvature=(2, 4), minimum=(1, 0)), sigma=0.5)
    wanted = me.run(me.heavy_ball, ground, start=path[0], steps=400, lr=0.04, beta=0.8)
    assert path_of(page, "your rule") == pytest.approx(wanted.w)

    page.locator("[value=Rosenbrock]").click()
    slider(page, "my_lr").fill("0.0005")
    slider(page, "sigma").fill("0")
    wanted = me.run(me.heavy_ball, me.rosenbrock, start=(-1.2, 1), steps=400, lr=0.001, beta=0.97)
    assert path_of(page, "your rule") == pytest.approx(wanted.w)
    expect(page.locator(".live-message")).to_be_empty()

    expect(run_rule(page, "def mine(grad, w, *, lr): return w")).to_contain_text("keep the name my_rule")
    failed = run_rule(page, "def my_rule(grad, w, *, eta):\n    return w - eta * slope(w)")
    expect(failed.locator(".python-error li")).to_have_count(1, timeout=PATIENCE)
    expect(race_on(page, "sqrt(1 - x^2 - y^2)")).to_contain_text("slope", timeout=PATIENCE)
    expect(run_rule(page, "def my_rule(grad, w, *, eta): return w - eta * grad(w)")).to_contain_text("joined")
    expect(race_on(page, "sqrt(1 - x^2 - y^2)")).to_contain_text("Read as", timeout=PATIENCE)
    wait_for_tuning(page)
    page.get_by_label("Download, print or edit").click()
    with page.expect_download() as download:
        page.locator('a[href$=".ipynb"]').click()
    cells = json.loads(download.value.path().read_bytes())["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    assert "my_ground = square_of(lambda x, y: np.sqrt(1 - x**2 - y**2), reach=5)" in code

    page.reload()
    page.locator("[value='your function']").click()
    page.get_by_role("checkbox", name="your rule").check()
    expect(page.locator(".live-message")).to_contain_text(
        re.compile("not use your saved function.*saved rule")
    )

    page.get_by_text("Type a function of your own").click()
    for box in page.locator("#own-function input").all():
        box.fill(box.get_attribute("value"))
    saved = page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':edit:'))")
    assert [key.partition("#")[2][:5] for key in saved] == ["cell-"], "only the rule is left"


def test_a_link_that_only_names_the_race_shows_its_usual_methods(visit):
    page = visit("playground.html?live1=race&embed", viewport={"width": 700, "height": 500})
    expect(page.locator(".live-full [type=checkbox]:checked")).to_have_count(3)
    assert all(panel.bounding_box()["width"] > 300 for panel in page.locator(".live .panel").all())


def test_paper_gets_panels_that_need_no_shrinking(visit):
    page = visit("playground.html", viewport={"width": 1920, "height": 1080})
    slider(page, "beta").fill("0.7")
    widths = "[...document.querySelectorAll('.panel canvas')].map((canvas) => canvas.width)"
    page.wait_for_selector(".live-changed")
    on_screen = page.evaluate(widths)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    # Three dots for each pixel, and half of the paper's width for each panel.
    assert max(page.evaluate(widths)) < 3 * 400
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.evaluate(widths) == on_screen


def test_on_a_large_screen_the_landscape_is_large_and_has_its_controls_beside_it(visit):
    page = visit("playground.html", viewport={"width": 1920, "height": 1080})
    landscape = page.locator(".live .panel").first.bounding_box()
    assert landscape["width"] >= 700
    assert slider(page, "beta").bounding_box()["x"] > landscape["x"] + landscape["width"]


def test_on_a_phone_the_landscape_stays_in_sight_of_every_control(visit):
    page = visit("playground.html", "phone")
    landscape = page.locator(".live .panel").first
    controls = page.locator(
        ".live :is([type=range], [type=checkbox], [data-preset], [data-action=play]):visible"
    )
    assert controls.count() > 20
    for control in controls.all():
        control.focus()
        expect(control).to_be_in_viewport()
        expect(landscape).to_be_in_viewport(ratio=0.9)
        assert (
            control.bounding_box()["y"] >= landscape.bounding_box()["y"] + landscape.bounding_box()["height"]
        )
