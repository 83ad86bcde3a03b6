"""Plain minimax on the engine, and small random games to hold the solver against it."""

import math
import random


def _score(state, player):
    winners = state.outcome.winners
    return 0 if len(winners) != 1 else 1 if player in winners else -1


def minimax(state, player, known):
    """The result for a player as 1, 0 or -1, and the moves that it takes. Play has to end."""
    if state.outcome:
        return _score(state, player), 0
    if state not in known:
        after = [minimax(state.play(move), player, known) for move in state.moves]
        best = max if state.mover == player else min
        result, moves = best(after, key=lambda found: found[0] / (found[1] + 1))
        known[state] = result, moves + 1
    return known[state]


def with_cycles(start, player):
    """`minimax` for every position that can be reached, where only the board and the mover count.

    Round n finds the results that take n moves. What is never found is a draw.
    """

    def key(state):
        return frozenset(state.board.items()), state.mover, state.outcome

    states, after, waiting = {key(start): start}, {}, [start]
    for state in waiting:
        later = [state.play(move) for move in state.moves]
        after[key(state)] = [key(each) for each in later]
        waiting += [states.setdefault(key(s), s) for s in later if key(s) not in states]
    found = {k: (_score(s, player), 0) for k, s in states.items() if s.outcome}
    for moves in range(1, len(states)):
        new = {}
        for k in states.keys() - found.keys():
            sign = 1 if states[k].mover == player else -1
            best = max(sign * found.get(child, (0,))[0] for child in after[k])
            if best:
                new[k] = sign * best, moves
        if not new:
            break
        found |= new
    return lambda state: found.get(key(state), (0, math.inf))


BOARDS = [
    "grid 3 x 3\n    lines orthogonal, diagonal",
    "grid 3 x 3",
    "grid 4 x 2\n    lines orthogonal, diagonal",
    "hex grid 3 x 3 where x + y > 2 and x + y < 6",
]
SPOTS = ["{b1}", "{b2}", "{a2, c2}", "top_row", "first_column", "centre", "far_row", "edge"]
ENDINGS = [
    *("win when has_line(mine, 3)", "lose when has_line(mine, 3)", "lose when has_line(mine, 2)"),
    *(
        "win when has_line(mine, 2) and some mine & {spot}",
        "win when no theirs and some mine & {spot}",
    ),
    *("one wins when count(one & {spot}) > 1", "win when some mine & next(mine, east) & {spot}"),
    "win when some neighbours(theirs) & mine & {spot}",
]
FILLING = [
    "may place(to in empty): put(disk, to)",
    "may place(to in empty & (bottom_row | next(occupied, north))): put(disk, to)",
    "may place(to in empty - neighbours(mine)): put(disk, to)",
]
MOVING = [
    "may step when from in mine",
    "may step when from in mine\nnever step when direction(from, to) in backward",
    "may step when from in mine\nmay jump when from in mine\nafter jump: remove(over)",
    "may step when from in mine and to not in {spot}\nmay jump when from in mine",
]


def small_game(seed, *, moving, limit=""):
    """Pieces are only added, or else only moved, when play can go round in circles."""
    rng = random.Random(seed)
    lines = [
        f"game Small\nboard:\n    {rng.choice(BOARDS)}",
        "players one facing east, two facing west\npiece disk",
        rng.choice(MOVING if moving else FILLING),
        *rng.sample(ENDINGS, rng.randint(1, 2)),
        rng.choice(["lose when stuck", "lose when stuck", "draw when stuck"]),
        limit,
    ]
    if moving:
        a, b, c = rng.sample(["a2", "b1", "c1", "c2", "b2"], 3)
        lines += [
            "use actions: step, jump",
            f"setup: put(one disk, {{{a}, {b}}}); put(two disk, {c})",
        ]
    return "\n".join(line.replace("{spot}", rng.choice(SPOTS)) for line in lines) + "\n"
