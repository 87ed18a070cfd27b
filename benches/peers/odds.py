"""The same odds from Icepool: of 100d20h50 for the argument `keep`, and of 250d6 for `sum`."""

import sys

import icepool

total = icepool.d20.highest(100, 50) if sys.argv[1] == "keep" else 250 @ icepool.d6
print(total.mean(), total.probabilities())
