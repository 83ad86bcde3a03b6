"""Small random games with secrets of every kind, short enough to play out in every way."""

import random

HEAD = """
game Secret
board: grid 3 x 1
players ann, bob
{pieces}
pile deck seen by nobody
pile hand per player seen by {hand}
pile open
var code per player: 0..2 seen by {code}
var score per player: 0..9
{payoff}
setup: for each v in 1..3: put(card(v), deck)
look card: colour = red if value == 1 else blue
show code per player: code[player]
show worth: sum(p.value for p in occupied)
show said: last say.word
follow-up deal(one in deck, to in piles): move(one, to)
follow-up lay(one in hand[mover], to in empty{where}): move(one, to)
follow-up forge(v in 1..2, to in {{a1, b1}}{where}): remove(to & occupied); put(card(v), to)
follow-up burn(one in hand[mover]): remove(one, hand[mover])
follow-up expose(one in hand[mover]): move(one, open)
follow-up note(n in 0..2): code[mover] = n
follow-up say(word in 1..2 seen by {said})
follow-up peek(at in {{a1, b1}}): code[mover] = min(2, at.value if at in occupied else 0)
follow-up flip(at in {{a1, b1}}): {flip}
follow-up push(from in occupied & {{a1, b1}}): require from.value != 1; move(from, c1)
follow-up tell: reveal(code[opponent]); code[opponent] = 0
follow-up guess(n in 1..2):
    if n == code[opponent] or n == last say.word: score[mover] += 1
follow-up bid(n in 1..2): score[mover] += n
follow-up duck: code[mover] = 2
follow-up wait
play:
"""
PIECES = (
    "piece card unowned with value: 1..3",
    "piece card unowned with value: 1..3 seen by nobody",
    "piece card with value: 1..3 seen by owner",
    "piece card, token seen by owner with value: 1..3",
    "invisible piece card seen by owner with value: 1..3",
)
STEPS = (
    *("chance: deal(to: hand[{p}])", "chance: deal(to: hand[{p}])", "players at once: bid"),
    *(
        "{p}: lay or wait",
        "{p}: forge",
        "{p}: burn or expose",
        "{p}: note",
    ),
    *("{p}: peek", "{p}: flip", "{p}: push or wait", "{p}: tell", "{p}: guess"),
    "players at once: bid or duck",
)


def secret_game(seed):
    rng = random.Random(seed)
    pieces = PIECES[seed % len(PIECES)]
    text = HEAD.format(
        pieces=pieces,
        flip="reveal({at} & occupied)" if "seen" in pieces else "remove({at} & occupied)",
        hand=rng.choice(["owner", "owner", "ann", "everyone"]),
        code=rng.choice(["owner", "owner", "nobody", "bob"]),
        said=rng.choice(["mover", "nobody", "ann"]),
        where=" seen by mover" * ("invisible" in pieces or rng.random() < 0.2),
        payoff="payoff gain: 0..9" * (seed % 2),
    )
    steps = [rng.choice([STEPS[0], "{p}: forge"]), *rng.sample(STEPS, 3), "{p}: guess"]
    steps.insert(rng.randrange(len(steps)), "ann: say")
    lines = [step.format(p=rng.choice(["ann", "bob"])) for step in steps]
    lines += ["for each p in players: gain[p] = score[p]"] * (seed % 2)
    return text + "".join(f"    {line}\n" for line in (*lines, "most score[player] wins"))


def every_state(state):
    yield state
    for move in state.moves:
        yield from every_state(state.play(move))
