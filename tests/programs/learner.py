"""Candidate elimination as a student might write it: learner.py FILE.csv [MISTAKE]

With no MISTAKE it is right. The mistakes are the commonest in public solutions:
no-collapse, first-row, diagonal, never-prunes, no-test-against-s, not-maximal.
"""

import csv
import sys

mistake = sys.argv[2] if len(sys.argv) > 2 else None
header, *rows = csv.reader(open(sys.argv[1]))
n = len(header) - 1
values = [sorted({row[a] for row in rows}) for a in range(n)]


def above(g, h):
    return "0" in h or all(a in ("?", b) for a, b in zip(g, h))


def show(i):
    print(f"S[{i}]:", S)
    print(f"G[{i}]:", G)


S, G = [("0",) * n], [("?",) * n]
show(0)
if mistake == "first-row":
    S = [tuple(rows[0][:n])]
diagonal = ["?"] * n
for i, (*x, label) in enumerate(rows, 1):
    if label.lower() == "yes":
        S = [tuple(v if a in ("0", v) else "?" for a, v in zip(s, x)) for s in S]
        diagonal = [d if d == v else "?" for d, v in zip(diagonal, x)]
        if mistake != "never-prunes":
            G = [g for g in G if above(g, x)]
    else:
        diagonal = [s if s not in ("0", v) else "?" for s, v in zip(S[0], x)] if S else diagonal
        new = [
            g[:a] + (v,) + g[a + 1 :]
            for g in G
            if above(g, x)
            for a in range(n)
            if g[a] == "?"
            for v in values[a]
            if v != x[a]
        ]
        if mistake != "no-test-against-s":
            new = [g for g in new if any(above(g, s) for s in S)]
        G = sorted({g for g in G if not above(g, x)} | set(new))
        if mistake != "not-maximal":
            G = [g for g in G if not any(o != g and above(o, g) for o in G)]
    if mistake == "diagonal":
        G = [
            tuple(d if a == b else "?" for b in range(n))
            for a, d in enumerate(diagonal)
            if d != "?"
        ] or [("?",) * n]
    elif mistake != "no-collapse":
        S = [s for s in S if any(above(g, s) for g in G)]
    show(i)
    if not S:
        break
