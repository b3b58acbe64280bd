"""Candidate elimination as a student might write it: learner.py FILE.csv [QUIRK...]

It shares no code with vspace. Some quirks are mistakes, and some only matters of taste.
"""

import csv
import sys

quirks = set(sys.argv[2:])
with open("enjoysport.csv" if "fixed-name" in quirks else sys.argv[1]) as file:
    rows = list(csv.reader(file))[0 if "no-header" in quirks else 1 :]
n = 6 if "six" in quirks else len(rows[0]) - 1
values = [sorted({row[a] for row in rows}) for a in range(n)]
if "learns-the-header" in quirks:
    rows.insert(0, ["name"] * n + ["class"])
YES = "Yes" if "capitals" in quirks else "yes"
NOTHING, ANYTHING = ("0",) * n, ("?",) * n


def above(g, h):
    return "0" in h or all(a in ("?", b) for a, b in zip(g, h, strict=False))


def show(i, always=False):
    if "find-s" in quirks and (always or "only-the-end" not in quirks):
        print("hypothesis:", list(S[0]))
    elif "only-the-end" not in quirks:
        print(f"S[{i}]: {S}\nG[{i}]: {G}")
    elif always:
        print(f"Final S: {S}\nFinal G: {G}")


def specialized(x):
    covering = [g for g in G if above(g, x)][: 1 if "one-member" in quirks else None]
    slots = [(g, a) for g in covering for a in range(n) if g[a] == "?"]
    new = [(*g[:a], v, *g[a + 1 :]) for g, a in slots for v in values[a] if v != x[a]]
    if "no-test-against-s" not in quirks:
        new = [g for g in new if any(above(g, s) for s in S)]
    both = sorted({g for g in G if g not in covering} | set(new))
    if "not-maximal" in quirks:
        return both
    return [g for g in both if not any(other != g and above(other, g) for other in both)]


S, G, slots = [NOTHING], [ANYTHING], ANYTHING
show(0)
if "first-row" in quirks:
    S = [tuple(rows[0][:n])]
for i, row in enumerate(rows, 1):
    x = row[:n]
    if row[n] == YES:
        S = [tuple(v if a in ("0", v) else "?" for a, v in zip(s, x, strict=True)) for s in S]
        slots = [d if d == v else "?" for d, v in zip(slots, x, strict=True)]
        G = [g for g in G if above(g, x) or "never-prunes" in quirks]
    elif "find-s" in quirks:
        continue
    else:
        slots = [s if s not in ("0", v) else "?" for s, v in zip(S[0], x, strict=True)]
        G = specialized(x)
    if "diagonal" in quirks:
        G = [(*ANYTHING[:a], d, *ANYTHING[a + 1 :]) for a, d in enumerate(slots) if d != "?"]
        G = G or [ANYTHING]
    elif "no-collapse" not in quirks:
        S = [s for s in S if any(above(g, s) for g in G)]
    if not S and "raises" in quirks:
        raise ValueError("the examples contradict each other")
    if not S and "leaves" in quirks:
        sys.exit("Sorry.")
    show(i)
    if not S or (S == G and "stops-at-convergence" in quirks):
        break
if "only-the-end" in quirks:
    show(len(rows), always=True)
