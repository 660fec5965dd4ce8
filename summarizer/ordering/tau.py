"""How near an order is to the right one."""

from collections.abc import Sequence

import numpy as np


def kendall_tau(order: Sequence[int]) -> float:
    """1 for a rising sequence and −1 for a falling one. Fewer than two items cannot be out of order, and give 1."""
    if (size := len(order)) < 2:
        return 1.0
    places = np.asarray(order, np.int64)
    agreement = sum(int(np.sign(places[index + 1 :] - places[index]).sum()) for index in range(size - 1))
    return agreement / (size * (size - 1) / 2)
