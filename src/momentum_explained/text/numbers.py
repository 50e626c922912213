"""Numbers as a reader would write them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from .. import checks
from ..rules import Value
from ..values import as_floats

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: Value, digits: int = 6) -> str:
    """Write a number, or a vector, to at most that many significant digits.

    Halves round away from zero, as on paper. Whole numbers are never rounded.

    >>> import momentum_explained as me
    >>> me.number(0.6 + 1.02), me.number(-10.25, 3), me.number((11329, 0.0000002))
    ('1.62', '−10.3', '(11,329; 2 × 10⁻⁷)')
    """
    digits = checks.count("digits", digits, least=1)
    if np.ndim(value):
        parts = [number(part, digits) for part in value]
        # Two numbers such as 36 and 6,230 must not look like three.
        separator = "; " if re.search(r"\d,\d", " ".join(parts)) else ", "
        return f"({separator.join(parts)})"
    front, power = in_powers_of_ten(value, digits)
    return f"{front} × 10{str(power).translate(SUPERSCRIPTS)}" if power else front


def spread(values: Value, digits: int = 2) -> str:
    """Write the median of several results, with the lowest and the highest if they differ.

    >>> import momentum_explained as me
    >>> me.spread([0.031, 0.012, 0.0174])
    '0.017 (0.012 to 0.031)'
    """
    if np.ndim(values) != 1 or not len(values):
        raise ValueError(f"values must be a flat list with a number for each run, not {values!r}")
    # Counts are written whole, also when an infinite one has turned them into floats.
    low, middle, high = (
        number(int(x) if float(x).is_integer() and abs(x) < 1e6 else x, digits)
        for x in (np.min(values), np.median(values), np.max(values))
    )
    return middle if low == high else f"{middle} ({low} to {high})"


def in_powers_of_ten(value: Value, digits: int) -> tuple[str, int]:
    """A number's digits, and the power of ten that follows them. That is 0 if it is short enough without."""
    value, power = np.asarray(value).item(), 0
    if isinstance(value, str | complex | None):
        raise TypeError(f"value must be a number or a vector, not {value!r}")
    if isinstance(value, int):
        text = f"{value:,}"
    elif not math.isfinite(value := as_floats(value)):
        text = "undefined" if math.isnan(value) else f"{float(value)}".replace("inf", "∞")
    else:
        # Fifteen digits drop the binary noise, so that 0.145 is a half and rounds up.
        rounded = Context(digits, ROUND_HALF_UP).normalize(Decimal(f"{float(value):.15g}")) + 0
        power = rounded.adjusted() if rounded and abs(rounded.adjusted()) >= 6 else 0
        text = f"{rounded.scaleb(-power).normalize():,f}"
    return text.replace("-", "−"), power
