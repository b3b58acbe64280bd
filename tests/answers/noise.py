"""Changes to an answer that must never turn its verdict into another."""

import re

MARKUP = r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|]+\})?|\\[a-zA-Z]+|&\w+;|</?[a-z!][^<>,]*>|\[\d+mm\]"
NOTATION = r"np\.str_|array\(|dtype=\w+|\b[SGsgh](?:\b|(?=[_\d]))|(?<=_)[SGsgh]\b|\d+"
HYPOTHESIS = r"[<⟨(\[{](?:[^<>⟨⟩()\[\]{}]*[?*=][^<>⟨⟩()\[\]{}]*|\w+(?:, ?\w+)+)[>⟩)\]}]"
MARKERS = {"any", "all", "null", "none", "ø", "ϕ", "φ"}


def nonsense(rng):
    return "zq" + "".join(rng.choices("bfjkvwxz", k=rng.randint(2, 5)))


def in_no_language(text, data, rng):
    """Each word of prose becomes a word of no language. The data's own words stay."""
    columns = [*data.attributes, data.class_attribute]
    own = " ".join(word for column in columns for word in (column.name, *column.values))
    kept = {*re.findall(r"[^\W\d_]+", own.casefold()), *MARKERS}
    words = {}

    def replaced(match):
        word = match["word"]
        if not word or word.casefold() in kept or word >= "\U0001d400":
            return match[0]
        return words.setdefault(word.casefold(), nonsense(rng))

    return re.sub(rf"{MARKUP}|{HYPOTHESIS}|{NOTATION}|(?P<word>[^\W\d_]+)", replaced, text)


def without_a_bracket(text, data, rng):
    brackets = [match.start() for match in re.finditer(r"(?<![-=])[<>⟨⟩(){}\[\]]", text)]
    place = rng.choice(brackets) if brackets else len(text)
    return text[:place] + text[place + 1 :]


def with_another_G(text, data, rng):
    """A sentence of unknown words, with some G in it, on a line of its own."""
    members = []
    for _ in range(rng.randint(1, 2)):
        cells = [rng.choice([*(a.values or ["4"]), "?", "?", "?"]) for a in data.attributes]
        members.append(f"<{','.join(cells)}>")
    before, after = (
        " ".join(nonsense(rng) for _ in range(n)) for n in rng.choice([(3, 0), (2, 2)])
    )
    lines = text.rstrip("\n").split("\n")
    place = rng.choice([len(lines), rng.randint(0, len(lines))])
    lines.insert(place, f"{before} G = {{{', '.join(members)}}} {after}".strip() + ".")
    return "\n".join(lines) + "\n"
