"""How many random examples make any consistent hypothesis probably approximately correct."""

import math
from decimal import Decimal, localcontext
from typing import Any

from vspace._util.counts import Huge
from vspace._util.errors import InputError
from vspace._util.limits import DEFAULT_LIMITS, Limits
from vspace.core.language import Language

_DIGITS = 700
"""The bound can be far longer than a float. It is right to so many digits."""


def examples_needed(
    language: Language[Any], epsilon: float, delta: float, limits: Limits = DEFAULT_LIMITS
) -> float:
    """(ln |H| + ln 1/delta) / epsilon, rounded up (Haussler, 1988); `math.inf` if H is infinite.

    After so many, a consistent hypothesis errs more than `epsilon` with a chance under `delta`.
    """
    for name, value in (("epsilon", epsilon), ("delta", delta)):
        if not 0 < value < 1:
            raise InputError(
                f"`{name}` must lie between 0 and 1, as 0.05 does, and not be {value:g}."
            )
    with limits.deadline("Counting the hypotheses").imposed():
        size = language.sizes().semantic_hypotheses
    if size == math.inf:
        return math.inf
    with localcontext(prec=_DIGITS):
        ln_size = size.exponent * Decimal(2).ln() if isinstance(size, Huge) else Decimal(size).ln()
        return math.ceil((ln_size - Decimal(str(delta)).ln()) / Decimal(str(epsilon)))
