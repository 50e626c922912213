"""Exercises as a notebook shows them, with nothing of the site around them."""

import json
from html import escape

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import momentum_explained as me

BOWL = me.Quadratic(curvature=2, minimum=3)
BALL = me.run(me.heavy_ball, BOWL, start=0, steps=60, lr=0.1)


@pytest.fixture
def show(open_html):
    return lambda *shown, **options: open_html("".join(each._repr_html_() for each in shown), **options)


def answer(page, name, text):
    box = page.locator(f"input[type=text][name='{name}']")
    box.fill(text)
    box.press("Enter")
    return box.get_attribute("data-result")


def feedback(page):
    return page.locator(".exercise > [role=status]")


def choice():
    return me.choice(
        "Which?", right={r"$\beta = 0$": "Nothing is *kept*."}, wrong={"Zero η": "Nothing moves."}
    )


@pytest.fixture(scope="module")
def challenge():
    figure = me.explore(BALL, beta=(0, 0.99))
    return me.challenge("Tune.", figure, settle_under=36, solved_by={"beta": 0.3}, solution="So.")


@pytest.mark.parametrize(
    ("right", "marks"),
    [
        (3.9258, {"3.93": "right", "3.926": "right", "3.92": "close", "-3.93": "wrong"}),
        (1.125, {"1.12": "right", "1.13": "right", "1.11": "close"}),
        (9.996, {"10": "right", "10.04": "right", "10.1": "close"}),
        (0, {"0": "right", "-0.0": "right", "0.001": "wrong"}),
        (1027, {"1,027": "right", "1027.": "right", "1.027": "wrong"}),
        (0.95, {"95%": "right", "0,950": "right", "95": "wrong"}),
        (2.34e-9, {"2.34e-9": "right", "0": "wrong"}),
    ],
)
def test_three_significant_digits_at_any_size(show, right, marks):
    page = show(me.question("How much?", right, "So."))
    assert {text: answer(page, "answer", text) for text in marks} == marks


def test_a_named_mistake_comes_before_being_close(show):
    page = show(me.question("How much?", 100, "So.", mistakes={r"Off by $\beta$.": 101}))
    assert answer(page, "answer", "101") == "wrong"
    assert feedback(page).locator("math").count() == 1


def test_opening_the_solution_marks_what_is_typed(show):
    page = show(me.predict(BALL, 2))
    for name, text in {"g": "-4.8", "v": "-10.8", "w": "1.68"}.items():
        page.fill(f"[name={name}]", text)
    page.click("summary")
    expect(page.locator(".worked-step")).to_be_visible()
    assert feedback(page).text_content().startswith("g: Right.v, w: β was left out.")


def test_the_solution_unfolds_without_scripts(show):
    page = show(me.predict(BALL, 2), java_script_enabled=False)
    address = page.url
    answer(page, "w", "1.62")
    expect(page.locator(".worked-step")).to_be_hidden()
    expect(page.get_by_role("button", name="New numbers")).to_be_hidden()
    page.get_by_text("Solution").click()
    expect(page.locator(".worked-step")).to_be_visible()
    assert (page.url, page.input_value("[name=w]")) == (address, "1.62")


def test_new_numbers_bring_their_own_marks_and_working_and_come_round_again(show):
    # Two outputs run the script twice, and one press must still move only one problem.
    page = show(me.predict(BALL, 2, remark="About this step."), choice())
    form, seen = page.locator(".predict"), set()
    first = form.locator(".prompt").text_content()
    for place in (2, 3, 4):
        form.locator("summary").click()
        page.get_by_role("button", name="New numbers").press("Enter")
        expect(page.locator("[name=g]")).to_be_focused()
        expect(feedback(page).first).to_have_text(f"Problem {place} of 4.")
        assert form.locator("[data-result], details[open]").count() == 0
        assert page.input_value("[name=w]") == ""
        w = form.locator(".working").text_content().rpartition("=")[2]
        assert [answer(page, "w", text) for text in ("1.62", w)] == ["wrong", "right"]
        seen.add(w)
    page.get_by_role("button", name="New numbers").click()
    assert len(seen) == 3
    assert form.locator(".prompt").text_content() == first
    assert "About this step." in form.locator(".working").text_content()
    assert answer(page, "w", "1.62") == "right"


def test_a_step_whose_chain_does_not_hold_for_new_numbers_states_its_own_row(show):
    other_bowl = BALL.again(objective=me.Quadratic(curvature=4, minimum=1), start=0.6, state={"v": -6})
    page = show(me.predict(BALL, 1), me.predict(other_bowl, 1, given=False))
    page.get_by_role("button", name="New numbers").first.click()
    expect(page.locator(".row-before math").last).to_be_visible()
    expect(page.locator(".carry-on")).to_be_hidden()


@pytest.mark.parametrize(("box", "edit", "kept"), [("w", "1.62", 0), ("g", "-4.80", 3)])
def test_an_edit_takes_away_the_later_marks_that_hung_on_it(show, box, edit, kept):
    page = show(me.predict(BALL, 2), me.predict(BALL, 3, given=False))
    second, third = page.locator(".predict").all()
    answer(second, "w", "1.6")
    for name, text in {"g": "-2.8", "v": "-11.98", "w": "2.798"}.items():
        answer(third, name, text)
    expect(third.locator("input[data-result]")).to_have_count(3)
    answer(second, box, edit)
    expect(third.locator("input[data-result]")).to_have_count(kept)
    expect(third.locator("[name=w]")).to_have_value("2.798")


def test_the_html_of_an_exercise_works_on_its_own(open_html):
    assert answer(open_html(me.predict(BALL, 2).html), "w", "1.62") == "right"


def test_everything_works_in_a_frame_that_allows_only_scripts(open_html, challenge):
    shown = [me.predict(BALL, 2), choice(), challenge, me.self_check("Why?", "So.", id="why"), me.script()]
    body = escape("".join(each._repr_html_() for each in shown))
    page = open_html(f'<iframe sandbox="allow-scripts" width="900" height="2000" srcdoc="{body}"></iframe>')
    frame = page.frame_locator("iframe")

    def press(name):
        frame.get_by_role("button", name=name).first.click()

    assert answer(frame, "w", "1.62") == "right"
    press("New numbers")
    press("original")
    frame.locator("[name=v]").fill("-10.2")
    press("Mark")
    expect(frame.locator(".predict [data-result=right]")).to_have_count(2)
    frame.locator("[value=a]").check()
    page.keyboard.press("Enter")
    expect(frame.locator("[value=a]")).to_have_attribute("data-result", "right")
    frame.locator(".challenge").scroll_into_view_if_needed()
    answer(frame, "beta", "0.3")
    expect(frame.locator(".challenge")).to_have_attribute("data-result", "right")

    written = frame.locator("#why textarea")
    written.fill("Because.")
    press("Download my script")
    expect(frame.get_by_label("copy your script")).to_have_value("# My script\n\n## 1. Why?\n\nBecause.\n")
    press("Clear my answers")
    expect(written).to_have_value("Because.")
    press("Yes, clear")
    expect(written).to_have_value("")


def test_a_choice_gives_the_reason_for_the_option_chosen_by_keyboard(show):
    page = show(choice())
    page.get_by_text("Mark").click()
    expect(feedback(page)).to_have_text("Give an answer first.")
    page.locator("[value=a]").focus()
    for key, said in [("Space", "Right. Nothing is kept."), ("ArrowDown", "No. Nothing moves.")]:
        page.keyboard.press(key)
        page.keyboard.press("Enter")
        expect(feedback(page)).to_have_text(said)


def test_a_challenge_notices_its_goal_and_moves_nothing(show, challenge):
    page = show(challenge)
    top = page.locator(".solution > summary").bounding_box()["y"]
    answer(page, "beta", "0")
    expect(page.locator(".live")).to_contain_text("settled after 36 steps")
    expect(feedback(page)).to_be_empty()
    answer(page, "beta", "0.3")
    expect(feedback(page)).to_have_text("Goal met.")
    assert page.locator(".solution > summary").bounding_box()["y"] == top
    answer(page, "beta", "0.9")
    expect(feedback(page)).to_contain_text("not at these settings")


def test_a_challenge_does_not_count_a_value_that_typing_passes_through(show, challenge):
    page = show(challenge)
    box = page.locator("[type=text][name=beta]")
    box.fill("0.3")
    expect(page.locator(".live")).to_contain_text("settled after")
    box.press_sequentially("*3")
    box.press("Enter")
    expect(feedback(page)).to_be_empty()
    assert page.locator("form[data-result]").count() == 0


def test_a_challenge_does_not_count_from_another_start(show, challenge):
    page = show(challenge)
    page.locator(".live-handle").first.press("ArrowRight")
    answer(page, "beta", "0.3")
    expect(page.locator(".live")).to_contain_text("settled after")
    expect(feedback(page)).to_contain_text("does not count")
    assert page.locator("form[data-result=right]").count() == 0


@pytest.mark.parametrize(
    ("goal", "missed", "said", "met"),
    [
        ({"diverge": True}, "1", "", "1.5"),
        # 9 × 0.9¹²⁰
        ({"loss_below": 1e-20}, "0.05", "Not yet: the final loss is 0.0000291.", "0.5"),
    ],
)
def test_the_other_goals_are_judged_on_the_run_that_is_meant(show, goal, missed, said, met):
    plain = me.run(me.gradient_descent, BOWL, start=0, steps=60, lr=0.1)
    figure = me.explore(BALL, plain, lr=(0.01, 1.6))
    page = show(me.challenge("Go.", figure, run=1, solved_by={"lr": float(met)}, solution="So.", **goal))
    expect(page.locator(".live-on")).to_be_visible()
    expect(feedback(page)).to_be_empty()
    answer(page, "lr", missed)
    expect(feedback(page)).to_have_text(said)
    answer(page, "lr", met)
    expect(feedback(page)).to_have_text("Goal met.")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_everything_fits_a_phone_and_passes_axe(open_html, challenge, theme):
    adam = me.run(me.adam, me.rosenbrock, start=(-1.2, 1), steps=3, lr=0.1)
    shown = [me.predict(BALL, 6), me.worked_step(adam, 2), me.table(BALL), me.table_of([r"$\beta$"], [[0.9]])]
    shown += [choice(), challenge, me.self_check("Why?", "So.", id="why", hint="Think."), me.script()]
    colors = "body {background: #16181c; color: #dfe0e2; --pst-color-text-muted: #a3a8b1}" * (theme == "dark")
    body = "".join(each._repr_html_() for each in shown)
    page = open_html(f"<style>{colors}</style><main><h1>Exercises</h1>{body}</main>", "phone")
    page.evaluate(f"document.documentElement.dataset.theme = {json.dumps(theme)}")
    assert [answer(page, *typed) for typed in [("g", "3.48"), ("v", "?"), ("w", "9")]] == [
        "right",
        "unreadable",
        "wrong",
    ]
    for summary in page.locator(".solution > summary").all():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".worked-step").first.evaluate("box => box.scrollWidth <= box.clientWidth")
    # The site makes a box that scrolls a tab stop.
    found = Axe().run(page, options={"rules": {"scrollable-region-focusable": {"enabled": False}}})
    assert found.violations_count == 0, found.generate_report()
