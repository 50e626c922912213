"""What the chapters on the network claim, with their own experiments run again on other seeds."""

import os
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from myst_nb.core.read import read_myst_markdown_notebook

import momentum_explained as me

DOCS = Path(__file__).parents[2] / "docs"
FIRST_SEED = int(os.environ.get("BOOK_FIRST_SEED", "100"))
GUESSING = np.log(10)


def source(name):
    return (DOCS / name).read_text(encoding="utf-8-sig")


@cache
def again(name):
    """The names that a page's cells define, when it has as many seeds, but others."""
    text, changed = re.subn(
        r"^seeds = range\((\d+)\)$",
        rf"seeds = range({FIRST_SEED}, {FIRST_SEED} + \1)",
        source(name).partition("\n## Exercises")[0],
        flags=re.MULTILINE,
    )
    assert changed == 1
    names = {}
    with patch.object(me, "plot"), patch.object(me, "explore"):
        for cell in read_myst_markdown_notebook(text).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return SimpleNamespace(**names)


def end(logs):
    return np.median([log.loss[-1] for log in logs])


def tallest_spike(losses):
    return np.max(losses / np.minimum.accumulate(losses))


def turns(losses):
    """The share of the steps at which a loss changes between rising and falling."""
    return np.mean(np.diff(np.sign(np.diff(losses))) != 0)


def alive(net, w):
    return np.sum(net.activity(w, net.x).any(axis=0))


def agreement(arrows):
    """The length of their sum, as a share of the sum of their lengths."""
    return np.linalg.norm(arrows.sum(axis=0)) / np.linalg.norm(arrows, axis=1).sum()


def is_inside(best, tried):
    return min(tried) < best < max(tried)


# Each page is one test, so that its experiments run once however the tests are shared out.


def test_the_network():
    page = again("practice/network.md")
    plain, ball = page.plain_runs, page.ball_runs
    assert all(is_inside(page.best_rate(runs), runs) for runs in (plain, ball))
    for step in 0.25, 0.5:
        assert end(ball[step / 10]) == pytest.approx(end(plain[step]), rel=0.2)
    assert end(ball[0.1]) == pytest.approx(end(plain[1]), rel=0.35)
    assert end(plain[2]) == pytest.approx(GUESSING, rel=0.2)
    assert end(ball[0.2]) < 0.03 < 0.2 < end(ball[0.8])
    assert page.gain > 3

    losses = [page.last_losses(logs) for logs in (page.best_plain, page.best_ball)]
    assert np.ptp(np.log(losses[1])) > np.ptp(np.log(losses[0]))
    misread = [page.misread(logs) for logs in (page.best_plain, page.best_ball)]
    assert np.ptp(np.median(misread, axis=1)) < np.ptp(misread, axis=1).max()


def test_the_things_to_try_in_the_trainer():
    x, y, x_held_out, _ = me.digits()
    net, noisy = (me.Network(x=x, y=y, batch=batch, seed=FIRST_SEED) for batch in (64, 4))
    too_far = me.train(me.heavy_ball, net, steps=400, lr=2)
    assert np.bincount(net.read(too_far.w[-1], x_held_out)).max() > 0.9 * len(x_held_out)
    assert me.train(me.adam, net, steps=400, lr=0.02).loss[-1] < 0.05
    failed, working = (me.train(me.heavy_ball, noisy, steps=6400, lr=lr).loss[-1] for lr in (0.1, 0.01))
    assert working < 0.05 < 1 < failed


def test_the_valleys():
    page = again("practice/real-valleys.md")
    assert all(5 <= count <= 12 for count in page.steeper_than(0.1))
    assert all(count < 80 for count in page.steeper_than(0.01))
    assert max(values[-1] / values[0] for values, _ in page.measured) < 0.01
    assert all(values[0] > 20 * values[19] for values, _ in page.measured)

    for (plain, ball, bottom), (values, _) in zip(page.races, page.measured, strict=True):
        tried = 2 ** np.array([-0.49, 2.49]) / values[0]
        assert is_inside(plain.settings["lr"], tried)
        assert is_inside(ball.settings["lr"], tried)
        assert np.linalg.norm(plain.objective.grad(bottom)) < 2e-3
    assert np.median(page.ball_left) < 0.7 * np.median(page.plain_left)

    for beta, edge in (0, 2.5), (0.5, 3.75), (0.9, 4.75):
        # The page says that a run now and then does not survive a spike.
        survivors = [run for run in page.followed[beta] if len(run[0]) == 201]
        assert len(survivors) >= 2
        losses, largest = map(np.array, zip(*survivors, strict=True))
        assert largest[:, 0].max() < 0.7 * edge
        assert np.median(largest[:, 10:]) == pytest.approx(edge, rel=0.12)
        assert np.median([tallest_spike(each) for each in losses]) > 2
        assert np.median(losses[:, 100:].min(axis=1) / losses[:, :100].min(axis=1)) < 0.9
        # No spike comes before the curvature is near the edge.
        for each, curvatures in zip(losses, largest, strict=True):
            assert tallest_spike(each[: 10 * np.argmax(curvatures > 0.8 * edge)]) < 1.5
        # From past the edge the curvature mostly falls, and from below it the curvature mostly rises.
        before, change = largest[:, :-1], np.diff(largest)
        assert np.mean(change[before > 1.03 * edge]) < 0 < np.mean(change[before < 0.97 * edge])

    # Half the rate ends the spikes, and the curvature is not halved with it.
    losses, largest = page.follow(0.9, FIRST_SEED, lr=0.4)
    assert tallest_spike(losses) < 1.2
    assert largest[0] < largest[-1] < 9.5


def test_a_few_directions_are_steep_on_all_the_digits_too_and_some_curve_downward():
    x, y, _, _ = me.digits()
    net = me.Network(x=x, y=y, seed=FIRST_SEED)
    w = me.train(me.heavy_ball, net, steps=400, lr=0.1).w[-1]
    values, _ = net.curvatures(w, 120)
    assert values[15] < values[0] / 10
    assert values[-1] < values[0] / 100

    # A second difference of the loss itself, on a network that is small enough for every direction.
    small = me.Network(x=x[:64, 24:40], y=y[:64], hidden=4, seed=FIRST_SEED)
    w = me.train(me.heavy_ball, small, steps=60, lr=0.1).w[-1]
    nudge = 1e-4 * small.curvatures(w, w.size)[1][-1]
    assert small.value(w + nudge) - 2 * small.value(w) + small.value(w - nudge) < 0


def test_the_batch_sizes():
    page = again("practice/batch-size.md")
    steps = {key: np.median(page.fewest(*key)) for key in page.results}
    for key, tried in page.results.items():
        assert is_inside(min(tried, key=lambda lr: np.median(tried[lr])), tried), key
    for batch in page.batches:
        for beta in 0, 0.9:
            assert page.largest(batch, beta) < max(page.results[batch, beta])

    assert 0.75 < page.gain[4] < 1.3
    assert abs(steps[4, 0] - steps[4, 0.9]) <= max(np.ptp(page.fewest(4, beta)) for beta in (0, 0.9))
    assert page.gain[256] > 3
    assert steps[4, 0] > 2 * steps[16, 0]
    assert steps[64, 0] < 1.4 * steps[256, 0]
    assert steps[64, 0.9] > 1.5 * steps[256, 0.9]

    assert 0.05 < page.largest(4, 0.9) / page.largest(4, 0) < 0.21
    assert 0.49 < page.largest(256, 0.9) / page.largest(256, 0) < 1.5
    assert 0.3 < 100 * page.largest(4, 0.99) / page.largest(4, 0) < 3
    assert 0.3 < page.largest(256, 0.99) / page.largest(256, 0) < 3
    assert page.regret(0.9) < 1.3 < min(page.regret(beta) for beta in (0, 0.5, 0.99))

    net = me.Network(x=page.x[:256], y=page.y[:256], batch=256, seed=FIRST_SEED)
    usual, overlong = (me.train(me.heavy_ball, net, steps=100, lr=lr).w[-1] for lr in (0.25, 2))
    assert alive(net, overlong) < alive(net, usual) / 2

    def lowest_loss(beta):
        rates = 2 ** np.arange(-3, 1, 0.5)
        return np.nanmin([me.train(me.heavy_ball, net, steps=300, lr=lr, beta=beta).loss[-1] for lr in rates])

    assert lowest_loss(0.99) < lowest_loss(0.9) / 10, "far past the target, 0.99 wins"


def test_the_schedules():
    page = again("practice/schedules.md")
    assert all(is_inside(peak, page.peaks) for peak, _ in page.race.values())
    constant, *decaying = (losses for _, losses in page.race.values())
    assert np.median(constant) > np.median(decaying, axis=1).max()
    assert np.min(decaying, axis=1).max() < np.max(decaying, axis=1).min()
    assert np.median(page.race["warm-up, then cosine"][1]) > 0.8 * np.median(page.race["cosine"][1])

    np.testing.assert_allclose(page.braking[:60], page.coasting[:60])
    assert page.braking[60] / page.braking[59] == pytest.approx(0.1, rel=0.2)
    assert page.coasting[60] / page.coasting[59] == pytest.approx(0.9, rel=0.1)
    assert page.coasting[80] > 1.5 * page.braking[80]
    assert page.speed[61:75].max() > 1.2 * page.speed[59]
    # Gradients partly cancel before the cut, and agree after it.
    net = page.nets[0]
    path = me.train(me.heavy_ball, net, steps=70, every=1, lr=lambda step: 0.1 if step < 60 else 0.01).w
    before, after = (np.array([net.grad(w) for w in part]) for part in (path[45:60], path[61:]))
    assert agreement(before) < 0.6 < 0.9 < agreement(after)

    assert min(page.at_first) > 3.8 / 0.18 > np.median(page.later)
    medians = {name: np.median(list(runs.values()), axis=1) for name, runs in page.guarded.items()}
    working = [np.sum(medians[name] < 0.5) for name in ("no guard", "warm-up", "clipping")]
    assert working[0] < working[1] < working[2]
    assert min(page.guarded["no guard"][0.18]) > 100
    assert max(np.median(page.guarded[name][0.18]) for name in ("warm-up", "clipping")) < 0.2
    assert np.ptp(np.log([each.min() for each in medians.values()])) < np.log(1.4)

    (plain, plain_average), (ball, ball_average) = np.median(list(page.ends.values()), axis=2)
    assert max(plain_average, ball_average) < min(plain, ball)
    assert page.averaged[4] > page.own[5]
    noisy = [me.Network(x=page.x, y=page.y, batch=8, seed=seed) for seed in page.seeds]
    decayed = page.last_losses(noisy, 800, 0.05, lambda step: page.glide(1, 0, step / 800))
    assert np.median(decayed) == pytest.approx(ball_average, rel=0.35)
    with_it, without = (me.train(rule, net, steps=9, lr=0.1).w for rule in (page.with_average, me.heavy_ball))
    np.testing.assert_array_equal(with_it, without)

    slope = me.Objective(value=lambda w: 50 * w)
    longest = me.run(page.clipped, slope, start=0, steps=300, lr=0.05, limit=2)
    assert longest.w[-2] - longest.w[-1] == pytest.approx(1)

    # tests/peers holds these comments to what PyTorch's scheduler and optimizer print.
    printed = re.findall(r"print\(used\[(\d+)\]\)  # (.*)", source("practice/schedules.md"))
    settings = {"lr": lambda step: 0.01 * page.one_cycle(step), "beta": page.one_cycle_beta}
    run = me.run(me.heavy_ball, me.Quadratic(curvature=2, minimum=3), start=0, steps=300, **settings)
    assert len(printed) > 3
    for step, text in printed:
        used = run.settings_at(int(step) + 1)
        assert f"{used['lr']:.4g} {used['beta']:.4g} {run.w[int(step)]:.6f}" == text


def test_the_symptoms_and_their_cures():
    page = again("practice/troubleshooting.md")

    def typical(measure, logs, since=0):
        return np.median([measure(log.loss[since:]) for log in logs])

    for logs in page.timid, page.dead, page.revived:
        assert end(logs) == pytest.approx(GUESSING, rel=0.15)
    assert typical(tallest_spike, page.timid) < 1.01 < 2 < typical(tallest_spike, page.dead)
    assert np.median(page.alive(page.dead)) < 3 < 25 < np.median(page.alive(page.timid))
    assert end(page.healthy) < 0.1

    assert 0.05 < typical(turns, page.swinging) < 0.25
    assert typical(turns, page.calm, since=30) == 0
    assert 1.2 * end(page.calm) < min(end(page.swinging), end(page.creeping))
    halved = page.trial(page.networks(**page.smooth), 100, lr=0.0015, beta=0.995)
    assert 0 < typical(turns, halved) < typical(turns, page.swinging)
    assert end(halved) > end(page.calm)

    assert typical(turns, page.shorter, since=10) < 0.4 < 0.75 < typical(turns, page.bouncing, since=10)
    assert end(page.rolling) < end(page.shorter) < 0.4 < 0.7 < min(end(page.bouncing), end(page.only_beta))

    assert typical(tallest_spike, page.steady) < 1.2 < 3 < typical(tallest_spike, page.spiking)
    assert typical(np.min, page.spiking) < end(page.steady)
    assert end(page.clipped) < 0.1 < 0.3 < end(page.hit)
    for lr in 0.03, 0.1:
        for log in page.trial(page.usual, 42, page.unlucky, lr=lr, limit=1e9):
            assert np.argmax(log.loss[1:] > 1.5 * log.loss[:-1]) == 40

    assert end(page.tame) < 0.5 < 1e4 < end(page.wild)
    assert all(sick == 5 and shorter == 0 for sick, shorter, _ in page.blow_ups.values())
    exact, *others = (lighter for _, _, lighter in page.blow_ups.values())
    assert exact == 5
    assert others == [0, 0]

    assert max(end(page.decayed), end(page.larger)) < 0.75 * end(page.stuck)
    assert end(page.weights_only) > 1.5 * end(page.whole)
    assert end(page.no_velocity) == pytest.approx(end(page.whole), rel=0.1)
    unbroken = me.train(me.heavy_ball, page.noisy[0], steps=1040, lr=page.decay)
    np.testing.assert_array_equal(page.whole[0].w[-1], unbroken.w[-1])

    assert end(page.copied) > 3 * end(page.original)
    assert end(page.translated) == pytest.approx(end(page.original), rel=0.05)
