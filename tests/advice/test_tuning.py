"""The advice on swings, noise and tuning, on the problems for which the book gives it."""

import numpy as np
import pytest

import momentum_explained as me

from .problems import (
    BOTH_RULES,
    SEEDS,
    in_the_valley,
    last_loss,
    on_rosenbrock,
    on_the_digits,
    on_the_line,
    trained,
)


@pytest.mark.parametrize("rule", BOTH_RULES)
def test_slow_swings_end_sooner_with_less_momentum_but_not_with_far_less(rule):
    steps = [
        in_the_valley(rule, lr=0.003, beta=beta, steps=3000).settled() for beta in (0.99, 0.97, 0.9, 0.5)
    ]
    assert steps[0] > steps[1] > steps[2] < steps[3]
    bend = [
        on_rosenbrock(rule, lr=0.0005, beta=beta, steps=4000).settled(0.01) for beta in (0.99, 0.975, 0.9)
    ]
    assert bend[0] > bend[1] < bend[2]


@pytest.mark.parametrize("rule", BOTH_RULES)
def test_half_the_rate_helps_swings_on_batches_and_not_with_exact_gradients(rule):
    swinging = in_the_valley(rule, lr=0.003, beta=0.99, steps=3000)
    assert swinging.again(lr=0.0015).settled() > 0.9 * swinging.settled()
    sick = trained(rule, lr=0.2, beta=0.99)
    assert trained(rule, lr=0.1, beta=0.99) < 0.8 * sick
    assert trained(rule, lr=0.2, beta=0.9) < 0.1 * sick


def test_a_loss_that_ripples_but_falls_quickly_needs_no_cure():
    rippling = on_rosenbrock(lr=0.0002, beta=0.99)
    assert np.mean(np.diff(rippling.loss[:856]) > 0) > 0.25
    assert rippling.settled(0.01) == 856
    assert rippling.again(beta=0.9).distance[-1] > 0.1

    network = on_the_digits(batch=1280, steps=150, lr=0.3, beta=0.99)
    assert np.any(np.diff(network.objective.values(network.w[:60:2])) > 0)
    assert last_loss(network) < last_loss(network.again(beta=0.9)) / 3


def test_restarts_help_with_exact_gradients_and_hurt_on_batches(page):
    with_restarts = page("why/limits.html").names["with_restarts"]
    assert in_the_valley(with_restarts, lr=0.003, beta=0.99).settled() < 400
    assert in_the_valley(lr=0.003, beta=0.99, steps=3000).settled() > 1500
    assert trained(with_restarts, lr=0.1) > 2 * trained(lr=0.1)


@pytest.mark.parametrize("rule", BOTH_RULES)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_noise_floor_follows_the_effective_step_and_the_batch(rule, seed):
    def floor(lr=0.01, beta=0.9, batch=4):
        return np.mean(on_the_line(rule, batch, seed, steps=3000, lr=lr, beta=beta).distance[500:] ** 2)

    usual = floor()
    assert floor(lr=0.1, beta=0) == pytest.approx(usual, rel=0.5)
    assert floor(beta=0) < usual / 5
    assert floor(beta=0.97) > 1.5 * usual
    assert floor(batch=8) == pytest.approx(usual / 2, rel=0.3)
    assert floor(lr=0.005) == pytest.approx(usual / 2, rel=0.3)


@pytest.mark.parametrize("rule", BOTH_RULES)
def test_a_network_on_its_floor_gains_from_a_late_cut_or_a_larger_batch(rule):
    def loss(lr=0.06, batch=8, **settings):
        return trained(rule, batch=batch, steps=1000, lr=lr, **settings)

    late = loss(lambda step: 0.06 if step < 800 else 0.006)
    assert late < loss() / 2
    assert loss(batch=32) < loss() / 2
    assert loss(beta=0.97) > 2 * loss()
    assert loss(lambda step: 0.06 if step < 10 else 0.006) > 2 * late


@pytest.mark.parametrize("rule", BOTH_RULES)
@pytest.mark.parametrize(("batch", "step", "beta"), [(4, 0.1, 0.9), (64, 0.25, 0.9), (64, 0.4, 0.95)])
def test_equal_small_effective_steps_train_alike(rule, batch, step, beta):
    plain = trained(batch=batch, lr=step, beta=0)
    assert trained(rule, batch=batch, lr=step * (1 - beta), beta=beta) == pytest.approx(plain, rel=0.15)


def best_rate(batch, beta, rule=me.heavy_ball):
    """The recipe: multiply the rate by 3 until the loss gets worse, and keep the best."""
    lr = 0.003
    while trained(rule, batch=batch, lr=3 * lr, beta=beta) < trained(rule, batch=batch, lr=lr, beta=beta):
        lr *= 3
    return lr


@pytest.mark.parametrize("rule", BOTH_RULES)
def test_tuned_momentum_gains_with_batches_of_64_and_not_with_batches_of_4(rule):
    def gain(batch):
        plain = trained(me.heavy_ball, batch=batch, lr=best_rate(batch, 0), beta=0)
        return plain / trained(rule, batch=batch, lr=best_rate(batch, 0.9, rule), beta=0.9)

    assert gain(64) > 2
    assert 0.7 < gain(4) < 1.4


@pytest.mark.parametrize("batch", [4, 64])
def test_the_best_rate_comes_down_when_momentum_goes_up(batch):
    assert best_rate(batch, 0) > best_rate(batch, 0.9) > best_rate(batch, 0.99)


def test_many_rough_steps_beat_a_few_exact_ones_on_the_same_examples():
    exact = min(trained(batch=1280, steps=5, lr=lr, beta=0) for lr in (0.3, 1, 3))
    assert trained(batch=16, steps=400, lr=0.3, beta=0) < exact / 5


@pytest.mark.parametrize("lr", [0.1, 0.03])
def test_adam_leaps_off_a_minimum_by_about_its_rate_and_the_heavy_ball_stays(lr):
    valley = me.Quadratic(curvature=(1, 100))
    adam = me.run(me.adam, valley, start=(-4, 1), steps=14_000, lr=lr)
    assert adam.distance[2000:4000].max() < 1e-9
    assert adam.distance[4000:].max() == pytest.approx(lr, rel=0.5)
    assert me.run(me.heavy_ball, valley, start=(-4, 1), steps=14_000, lr=0.01).distance[2000:].max() < 1e-9


def test_stopping_early_helps_where_the_data_has_flaws():
    curvatures = np.array([0.01, 0.1, 1])
    true = me.Quadratic(curvature=curvatures, minimum=np.ones(3))
    flawed = me.Quadratic(curvature=curvatures, minimum=1 - 0.1 / curvatures)
    run = me.run(me.gradient_descent, flawed, start=np.zeros(3), steps=2000, lr=0.5)
    losses = [true.value(w) for w in run.w]
    assert flawed.minimum == pytest.approx([-9, 0, 0.9])
    assert losses[7] < min(losses[0], losses[-1]) / 5
