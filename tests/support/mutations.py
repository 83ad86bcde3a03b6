"""The slips that a person makes in a text."""

import re

WORD = re.compile(r'"[^"\n]*"|\w+|[^\w\s]')


def mutate(text, rng):
    """The text with one slip, and the number of the line that has it."""
    lines = text.split("\n")
    at = rng.choice([n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#", '"')])
    line = lines[at]
    words = list(WORD.finditer(line))
    word, other = rng.choice(words), rng.choice(words)
    before, after = line[: word.start()], line[word.end() :]
    slip = rng.choice(["drop", "swap", "swap", "misspell", "borrow", "borrow", "indent", "cut"])
    if slip == "cut":
        return "\n".join([*lines[:at], line[: rng.randrange(len(line))]]), at + 1
    lines[at] = {
        "drop": before + after,
        "swap": before + other[0] + after,
        "misspell": before + word[0][1:] + word[0][0] + "q" * (len(word[0]) < 3) + after,
        "borrow": before + rng.choice(WORD.findall(text)) + after,
        "indent": " " * rng.choice([0, 1, 2, 4, 8]) + line.lstrip(),
    }[slip]
    return "\n".join(lines), at + 1
