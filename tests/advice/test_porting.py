"""The advice on carrying a run to another library, another optimizer or another day."""

import numpy as np
import pytest

import momentum_explained as me
from momentum_explained.conventions import keras_sgd, torch_sgd

from .problems import BOTH_RULES, SEEDS, in_the_valley, last_loss, on_rosenbrock, on_the_digits, trained


@pytest.mark.parametrize("nesterov", [False, True])
@pytest.mark.parametrize(
    ("problem", "lr", "steps"), [(in_the_valley, 0.02, 600), (on_rosenbrock, 0.001, 5000)]
)
def test_keras_decay_times_one_minus_beta_rests_in_the_same_place(problem, lr, steps, nesterov):
    settings = {"lr": lr, "steps": steps, "beta": 0.9, "nesterov": nesterov}
    original = problem(keras_sgd, weight_decay=0.1, **settings).w[-1]
    assert problem(torch_sgd, weight_decay=0.01, **settings).w[-1] == pytest.approx(original, abs=1e-5)
    assert problem(torch_sgd, weight_decay=0.1, **settings).w[-1] != pytest.approx(original, abs=0.05)


@pytest.mark.parametrize("nesterov", [False, True])
def test_the_translated_decay_trains_a_network_alike(nesterov):
    original = trained(keras_sgd, lr=0.05, weight_decay=0.05, nesterov=nesterov)
    assert trained(torch_sgd, lr=0.05, weight_decay=0.005, nesterov=nesterov) == pytest.approx(
        original, rel=0.05
    )
    assert trained(torch_sgd, lr=0.05, weight_decay=0.05, nesterov=nesterov) > 3 * original


@pytest.mark.parametrize("seed", SEEDS)
def test_the_libraries_stay_close_under_a_slow_decay_and_part_at_a_sudden_cut(seed):
    def gap(lr):
        ours, theirs = (on_the_digits(rule, seed=seed, lr=lr).w for rule in (torch_sgd, keras_sgd))
        return np.linalg.norm(ours[-1] - theirs[-1]) / np.linalg.norm(ours[-1] - ours[0])

    assert gap(lambda step: 0.05 * (1 - step / 400)) < 0.03
    assert gap(lambda step: 0.05 if step < 10 else 0.0005) > 0.1


@pytest.mark.parametrize("rule", BOTH_RULES)
@pytest.mark.parametrize("seed", SEEDS)
def test_on_resuming_a_lost_schedule_does_more_harm_than_a_lost_velocity(rule, seed):
    def decay(step):
        return 0.06 if step < 400 else 0.006

    whole = on_the_digits(rule, batch=8, seed=seed, steps=700, lr=decay)
    without_velocity = whole.again(start=whole.w[600], first_step=600, steps=100)
    assert without_velocity.again(state={"v": whole.state["v"][600]}).w[-1] == pytest.approx(whole.w[-1])
    assert last_loss(without_velocity) == pytest.approx(last_loss(whole), rel=0.1)
    assert last_loss(without_velocity.again(lr=lambda step: decay(step - 600))) > 1.3 * last_loss(whole)


def test_a_rate_does_not_carry_over_from_momentum_to_adamw_nor_from_that_to_lion():
    assert trained(lr=0.25) < 0.05 < 0.5 < trained(me.adamw, lr=0.25)
    assert trained(me.adamw, lr=0.03) < 0.05 < 0.2 < trained(me.lion, lr=0.03)
    assert trained(me.lion, lr=0.003) < 0.05


def test_lion_comes_to_rest_only_under_a_decaying_rate():
    rattling = in_the_valley(me.lion, lr=0.1)
    assert rattling.distance[-200:].max() > 0.05
    assert rattling.again(lr=lambda step: 0.1 * 0.995**step).distance[-200:].max() < 0.001


def test_a_summed_loss_needs_a_new_rate_for_momentum_and_not_for_adam():
    summed = me.Objective(
        value=lambda w: 64 * me.rosenbrock.value(w), grad=lambda w: 64 * me.rosenbrock.grad(w)
    )
    adam, ball = on_rosenbrock(me.adam, steps=50, lr=0.1), on_rosenbrock(steps=50, lr=0.001)
    assert adam.again(objective=summed).w == pytest.approx(adam.w, abs=1e-6)
    assert ball.again(objective=summed).diverged is not None


def test_the_translators_page_takes_settings_as_pytorch_prints_them(page):
    pasted = "{'lr': tensor(0.0100, dtype=torch.float64), 'momentum': 0.9}"
    assert eval(pasted, page("practice/conventions.html").names) == {"lr": 0.01, "momentum": 0.9}
