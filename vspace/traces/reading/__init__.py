"""Reading a run back, however it is written. `reader` takes a text through these stages:

1. `markup` makes it plain text.
2. `outline` finds the hypotheses by the data's `vocabulary`, and `scanner` finds their labels.
3. `naming`, `numbering` and `placing` make boundaries of them, and put each at its step.

None of them knows the right answer, so no reading is chosen for being right.
"""
