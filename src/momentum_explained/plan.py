"""What a run is asked to do, and the loop that does it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import checks
from .objectives import Objective
from .rules import Gradient, Rule, Value
from .values import WholeFraction, as_floats, exact, is_exact, is_unknown

Row = tuple[Value, ...]
# The settings and the gradients that went into a step, and the row that came out.
Step = tuple[Mapping[str, Value], list[Value], Row]


def take_step(rule: Rule, grad: Gradient, row: Row, settings: Mapping[str, Value]) -> Row:
    """Apply the rule to a row ``(w, *state)``, and return the next row."""
    result = rule(grad, *row, **settings)
    if not isinstance(result, tuple):
        # From a rule without state, a list is the coordinates of w.
        result = tuple(result) if isinstance(result, list) and len(row) > 1 else (result,)
    if len(result) != len(row) or result[0] is None:
        wanted = ", ".join(["w", *checks.parameters(rule)[0]])
        raise TypeError(
            f"{checks.name_of(rule)} must return {wanted}, not {result!r}. "
            "Every parameter between w and a * is state, and settings go after the *."
        )
    return result


def _snapshot(row: Row) -> Row:
    return tuple([x.copy() if isinstance(x, np.ndarray | list) else x for x in row])


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The checked arguments of :func:`run`, with the rule's defaults filled in."""

    rule: Rule
    objective: Objective
    start: Value
    steps: int
    label: str | None
    start_state: dict[str, Value]
    first_step: int
    settings: dict[str, Value]

    @cached_property
    def schedules(self) -> list[str]:
        """The names of the settings that are functions of the step index."""
        _, defaults = checks.parameters(self.rule)
        return [
            name
            for name, x in self.settings.items()
            if callable(x) and not checks.is_function(defaults[name])
        ]

    @cached_property
    def cast(self) -> Callable[[Value], Value]:
        """Turns numbers into the kind that this run computes in."""
        return exact if is_exact(self.start) else as_floats

    def minima(self) -> list[Value]:
        """The objective's known minima, each as a flat vector with the start's number of coordinates."""
        return [as_floats(point) + np.zeros(np.size(self.start)) for point in self.objective.minima]

    def first_row(self) -> Row:
        """``w`` and the state, as the first step gets them."""
        return tuple(None if x is None else self.cast(x) for x in (self.start, *self.start_state.values()))

    def _for_rule(self, setting: Value) -> Value:
        """A setting in the run's kind of number. A whole number stays one, so that it can count."""
        if checks.is_option(setting) or callable(setting):
            return setting
        if isinstance(setting, int | np.integer):
            return WholeFraction(int(setting)) if self.cast is exact else int(setting)
        return self.cast(setting)

    def fixed_settings(self) -> dict[str, Value]:
        """The settings that are the same at every step."""
        return {name: self._for_rule(x) for name, x in self.settings.items() if name not in self.schedules}

    def scheduled(self, name: str, index: int) -> Value:
        """What a schedule gives at this step index, checked."""
        value = self.settings[name](index)
        if not (isinstance(value, float) and 0 <= value < math.inf):  # The usual case needs no slow check.
            checks.numbers(f"{name} at step index {index}", value)
        return self._for_rule(value)

    def each_step(self, objective: Objective) -> Iterator[Step]:
        """Take the steps. They end early if the math module overflows, where numpy would go on in NaN."""
        shape, dtype = np.shape(self.start), object if self.cast is exact else float
        # A reader's functions may reuse a buffer or write to an array, so what they touch is copied.
        # The book's own never do.
        own_rule = getattr(self.rule, "__globals__", {}).get("__name__", "").startswith(f"{__package__}.")
        own_rule_on_vectors = own_rule and shape and dtype is float
        trusted = own_rule_on_vectors and objective.built_in

        def grad(w: Value) -> Value:
            if trusted:
                gradients.append(g := grad_now(w))
                return g
            g = checks.gradient(grad_now(w.copy() if shape else w), shape, dtype)
            gradients.append(g.copy() if shape else g)
            return g

        grad_now, changing = objective.grad, not objective.built_in or objective.drawn(0, shape)
        rule, row, settings, schedules = self.rule, self.first_row(), self.fixed_settings(), self.schedules
        if own_rule_on_vectors:
            # numpy would make an array of these two again at every product with a vector.
            settings |= {name: np.asarray(settings[name]) for name in settings.keys() & {"lr", "beta"}}
        for index in range(self.first_step, self.first_step + self.steps):
            if schedules:
                settings = settings | {name: self.scheduled(name, index) for name in schedules}
            if changing:
                grad_now = objective.grad_at(index, shape)
            gradients: list[Value] = []
            try:
                row = take_step(rule, grad, row, settings)
            except OverflowError:
                return
            except (TypeError, ValueError, IndexError, ZeroDivisionError) as error:
                if isinstance(error, ValueError) and not np.isfinite(as_floats(row[0])).all():
                    return
                if index == self.first_step and not is_unknown(error):
                    self._explain(error)
                error.add_note(f"This happened in step {index + 1:,} of {checks.name_of(self.rule)}.")
                raise
            yield settings, gradients, row if own_rule else _snapshot(row)

    def _explain(self, error: Exception) -> None:
        """If the first step failed on the way that ``run`` passes its arguments, say so."""
        rule = checks.name_of(self.rule)
        if self.schedules and "not callable" in str(error):
            name = self.schedules[-1]
            raise TypeError(
                f"{name} is a function, so it was read as a schedule, and {rule} got a number. "
                f"To get the function itself, give {name} a function as its default in {rule}."
            ) from error
        numbers = [name for name, x in self.start_state.items() if x is not None and not np.ndim(x)]
        if numbers and np.ndim(self.start) and any(word in str(error) for word in ("matmul", "scalar")):
            raise ValueError(
                f"{rule} failed on its first step, where {', '.join(numbers)} is still a single number and "
                f"not a vector. Write np.sum(a * b) for a @ b, or let the state start as None. ({error})"
            ) from error
