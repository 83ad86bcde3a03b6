"""Seeded random games that use all of the language, to hold the back ends against each other.

A phrase is picked from templates whose `<gaps>` are other phrases. A template is usable only where
each of its gaps can be filled, so giving a game a pile, or a rule a choice called `to`, is all that
it takes to bring in the templates about them. A new construct needs only a template here.
"""

import random
import re
from contextlib import contextmanager

GAP = re.compile(r"<([a-z_]+)>")
DEEPEST = 4

CHOICES = {
    "place": ["to"],
    "cover": ["to"],
    "step": ["from", "to"],
    "slide": ["from", "to"],
    "jump": ["from", "to", "over"],
    "stack": ["from", "to"],
    "swap": ["from", "to"],
    "lift": ["at"],
    "exchange": ["at"],
    "act": ["from", "to"],
    "extra": ["at"],
}
"""The points that a rule about each action can name."""

PLAIN = {
    "op": ["<", "<=", "==", ">=", ">"],
    "set": ["<region>", "<region>", "<kind>", "<kind>", "occupied", "empty", "neighbours(<kind>)"],
    "test": [
        *("<choice> in <set>", "<choice> in <set>", "<choice> not in <set>"),
        *("count(<set>) <op> <n>", "no <set> & <set>", "some neighbours(<choice>) & <set>"),
        "height(<choice>) <op> 1",
    ],
    "effect": [
        *("remove(<place>)", "put(<kind>, <place>)", "move(<choice>, <choice>)"),
        "for each p in <set>: p.kind = <kind>",
    ],
    "place": ["<choice>", "neighbours(<choice>)", "<set>", "<edged>mirror(<choice>)"],
}
"""What depends on nothing but the pieces on the board and the move."""

RICH = {
    "point": [
        *("<choice>", "<choice>", "<choice>", "<spot>", "last.to", "my last.to", "<marker>"),
        *("next(<point>, <way>)", "shift(<point>, <way>)", "only(<few>)"),
        *("midpoint(<point>, <point>)", "point(<point>.x + 1, <point>.y)"),
        *("<edged>rotate(<point>)", "(first q in <few> by most q.x)"),
        "(<point> if <test> else <point>)",
        *(
            "ahead(<point>, <number>, <track>)",
            "behind(<point>, 1, <track>)",
            "nth(<number>, <track>)",
        ),
        "ahead(<point>, <n>, <track>, skipping: <point>)",
    ],
    "way": ["north", "east", "southwest", "facing(<player>)", "direction(<point>, <point>)"],
    "ways": ["orthogonal", "diagonal", "forward", "horizontal", "opposite(forward)", "{<way>}"],
    "player": ["mover", "opponent", "active", "one", "two", "owner(<point>)", "seat(<number>)"],
    "few": [
        *("<kind>", "occupied", "mine", "theirs", "<heavy>", "was(<kind>)", "ever(occupied)"),
        *("neighbours(<point>)", "beyond(<point>)", "{<point>, <point>}", "<seen>"),
        *("(<few> & <set>)", "(<few> | <few>)", "(<few> - <set>)", "next(<few>, <ways>)"),
        *("shift(<few>, <ways>)", "<walls>touching(<few>)", "in_line(<kind>, 2)"),
        *("reach(<few>, occupied)", "rays(<point>, <ways>, occupied)", "<edged>flanked(<point>)"),
        *("{q in <few> where <about_q>}", "union(beyond(q) for q in <few>)"),
        *("<grid>leaps(<point>, 2, 1)", "<grid>leaps(<few>, 1, 1, <ways>)"),
        *("<grid><edged>rides(<few>, 2, 0)", "straight(<point>, <ways>, 2)"),
    ],
    "set": [
        *("<few>", "<few>", "<few>", "<few>", "(<set> - <set>)", "(<set> | <set>)"),
        *("stretch(<point>, <point>, <track>)", "(<track> & board)", "(board & <placing>)"),
        *("<edged>rays(<point>)", "<edged>sight(<few>, <ways>)", "<edged>row(<point>)"),
        *("<edged>far_row", "<edged>edge", "<edged>{q in board where <about_q>}"),
        *("<edged>at_distance(<point>, height(<point>))", "<edged>reach(<point>, <set>)"),
        "<edged>spread(<few>, <set> for d in orthogonal)",
    ],
    "about_q": [
        *("q in <set>", "some neighbours(q) & <set>", "count(neighbours(q) & <set>) >= <n>"),
        *("owner(q) is not mover and q.x % 2 == 0", "<edged>mirror(q) in <set>"),
        *("next(q, <way>) in <set>", "q is not <point>", "distance(q, <point>) < 2"),
    ],
    "number": [
        *("<n>", "count(<few>)", "height(<point>)", "<point>.x", "turns % 3", "<luck>"),
        *("<score>[<player>]", "<cost>[<point>.kind]", "<point>.<age>", "count(<pile>)"),
        *("count(pieces(<few>) & <kind>)", "distance(<point>, <point>)", "number(<player>)"),
        *("(<number> + <number>)", "(<number> - <n>)", "(<number> * <n>)", "abs(<number> - 2)"),
        *("((<number> - 3) / <number>)", "(<number> % 3)", "min(<number>, <number>)"),
        *("max(q.y for q in <few>)", "min(height(q) for q in <few>)", "sum(q.x for q in <few>)"),
        "turns since <kind> moved",
        *("times position", "times board"),
        *("progress(<point>, <track>)", "count(placings(<shapes>, <set>))"),
        *("turns since remove", "times place this turn", "sum(<cost>[c.kind] for c in <pile>)"),
    ],
    "test": [
        *("<point> in <set>", "<point> is <point>", "<point> is none", "<point> is <kind>"),
        *("<number> <op> <number>", "<number> <op> <n>", "<number> != <n>", "<number> is none"),
        *("(<test> or <test>)", "(<test> and <test>)", "not (<test>)", "<few> == <few>"),
        *("(every q in <few>: <about_q>)", "(some q in <few>: <about_q>)", "<few> in <set>"),
        "<edged>some <point> & (rays(<few>, diagonal) | sight(<few>) | next(<few>))",
        *("top(<point>) is top(<point>)", "<player> is <player>", "<player> in players"),
        *("<way> in <ways>", "has_line(<few>, 2)", "some <pile>", "top(<pile>) is <kind>"),
        *("<marked>[<point>]", "last.action is place", "piece is <placed>", "<can>"),
    ],
    "place": ["<point>", "<few>"],
    "effect": [
        *("move(<point>, <point>)", "move(<few> & occupied, <point>)", "remove(<few> & occupied)"),
        *("put(top(<point>), <point>)", "move_stack(<point>, <point>)", "move(<few>, by: <way>)"),
        *("<edged>move(occupied, by: rotate)", "<few>.owner = <player>", "<point>.<heavy> = yes"),
        *("<few>.<age> = 1", "move(<point>, <pile>)", "move(<pile>, <point>)", "<pile>.<age> = 2"),
        *("move(<kind>, <pile>, <point>)", "put(<kind>, <pile>)", "remove(<kind>, <pile>)"),
        *("move(<pile>, <pile>)", "<marker> = <point>", "<marked>[<point>] = <test>"),
        *("<seen> += <point>", "<luck> = <number> % 4", "<score>[<player>] = count(<few>) % 5 - 2"),
        *("sow(<seeds>[<point>], <track>, skipping: <point>)", "put(<kind>, <placing>)"),
        *("let there = <point>; remove(there)", "<asking>", "<asking>", "<asking>"),
    ],
    "ending": [
        *("win", "draw", "lose", "lose", "<player> loses", "two wins"),
        "most count(player & occupied) wins, ties draw",
        "least <score>[player] wins, ties share",
    ],
    "block": [
        *("<effect>", "<effect>", "<effect>", "<effect>", "<effect>\n<effect>"),
        *("if <test>: <effect>\nelse: <effect>", "if <test> and <test>: <ending>"),
        *("repeat 2 times: <effect>", "while some <kind>: remove(first q in occupied)"),
        "for each q in <few> where <about_q>: remove(q)",
    ],
}


class Writer:
    """Writes phrases and rules from the grammar and the words of one game."""

    def __init__(self, rng, *, rich=True, **words):
        self.rng, self.parts = rng, {"edged": [""]}
        for grammar in (PLAIN, RICH) if rich else (PLAIN,):
            for part, templates in grammar.items():
                self.parts[part] = [*self.parts.get(part, ()), *templates]
        self.parts |= words

    @contextmanager
    def where(self, **words):
        """Within this, some parts have other templates."""
        usual, self.parts = self.parts, self.parts | words
        yield
        self.parts = usual

    def about(self, action, **words):
        placed = self.parts["kind"] if action in ("place", "cover", "exchange") else []
        return self.where(choice=CHOICES.get(action, []), placed=placed, **words)

    def fill(self, template, depth=0):
        return GAP.sub(lambda gap: self._phrase(gap[1], depth), template)

    def _phrase(self, part, depth):
        usable = [t for t in self.parts[part] if all(map(self.parts.get, GAP.findall(t)))]
        # Phrases get shorter as they get deeper, so that each comes to an end.
        most = max(DEEPEST - 1 - depth, min(len(GAP.findall(t)) for t in usable))
        short = [t for t in usable if len(GAP.findall(t)) <= most or not depth]
        return self.fill(self.rng.choice(short), depth + 1)

    def rule(self, form, action=None):
        """A rule of a form that a Lemma table takes."""
        if form in ("always", "win", "lose", "draw"):
            return self.fill(f"{form}{'' if form == 'always' else ' when'} (<test>)")
        with self.about(action):
            colour = self.parts["placed"] and self.rng.random() < 0.3
            when = " when piece is <kind>" if colour else " when (<test>)"
            if form in ("before", "after"):
                return self.fill(f"{form} {action}{when * (self.rng.random() < 0.5)}: <effect>")
            return self.fill(f"{form} {action}{when}")

    def block(self, head, template="<block>"):
        return f"{self.fill(head)}:\n    " + self.fill(template).replace("\n", "\n    ")


BOARDS = [
    "grid 3 x 3",
    "grid 4 x 3\n    lines orthogonal, diagonal",
    "grid 5 x 5\n    lines orthogonal\n    lines diagonal where (x + y) % 2 == 0",
    "grid 9 x 9 where x + y < 16",
    "hex grid 3 x 3",
    "grid 4 x 3\n    wraps horizontal, vertical",
    "grid 3 x 2 with sides, corners",
    "line a1 b1 c1 c2 a2 a1\n    line b1 b2 c2",
    "open grid\n    lines orthogonal, diagonal",
]
TINY_BOARD = "grid 2 x 2"

EQUIPMENT = [
    ("piece ball unowned", {"kind": ["red", "green", "ball"]}),
    ("supply red: 4", {}),
    ("stacks to 2", {}),
    ("var marker: point", {"marker": ["marker"]}),
    ("var marked per point: bool", {"marked": ["marked"]}),
    ("var seen: points", {"seen": ["seen"]}),
    ("var luck: 0..3 = none", {"luck": ["luck"]}),
    ("var score per player: -2..2", {"score": ["score"]}),
    ("table cost per {red, green}: 1, 5", {"cost": ["cost"]}),
    (
        "pile bag\npile hand per player seen by owner",
        {"pile": ["bag", "bag", "hand[mover]", "hand[<player>]"]},
    ),
]
"""Lines that a game may have, and the words that each brings."""

ASKING = [
    *("then extra", "then may extra", "then must extra", "then extra by <player>"),
    *("then may step(from: <point>) or lift", "then place by opponent", "then roll by none"),
]
PROGRAMS = [
    "repeat:\n    for each p in players: turn p",
    "repeat:\n    turn one\n    chance: roll\n    turn two:\n        two may: extra or place",
    "for each p in players from two: p may: place\nrepeat:\n    for each p in players: bout(p)",
]


def random_game(seed, *, tiny=False):
    """The text of a whole game. A tiny one has few enough positions to play them all."""
    rng = random.Random(seed)
    board = TINY_BOARD if tiny else BOARDS[seed % len(BOARDS)]
    write, lines = _equipment(rng, board, plenty=0.15 if tiny else 0.5)
    actions = ["place", "act", *rng.sample(["step", "slide", "jump", "lift", "swap", "stack"], 2)]
    if seed % 3 == 2 and not tiny and not board.startswith("open"):
        lines += _tracks_and_shapes(write, board)
    lines += _actions(write)
    lines += [_rule(write, "may", action) for action in actions]
    forms = ["may", "never", "only", "must", "best", "always", "before", "after", "after"]
    forms += ["after", "declined", "before turn", "after turn", "result"]
    lines += [
        _rule(write, form, rng.choice([*actions, "extra"]))
        for form in rng.sample(forms, rng.randint(1, 5))
    ]
    lines += [rng.choice(["lose when stuck", "draw when stuck", "when stuck: then pass"])]
    lines += ["draw when turns >= 30"]  # Players who can neither move nor pass would never stop.
    if rng.random() < 0.25:
        lines += ["phase bout(p):\n    turn p\n    if some red & green: draw"]
        lines += [write.block("play", rng.choice(PROGRAMS))]
    return "\n".join(lines) + "\n"


def _equipment(rng, board, plenty):
    endless = board.startswith("open")
    spots = ["point(0, 0)", "point(1, 0)", "point(1, 1)"] if endless else ["a1", "b1", "b2"]
    words = {
        "kind": ["red", "green"],
        "n": ["1", "2", "3"],
        "spot": spots,
        "region": [f"{{{spots[0]}, {spots[1]}}}", f"neighbours({spots[2]})"],
        "edged": [] if endless else [""],
        "grid": [""] * ("grid" in board),
        "walls": [""] * ("sides" in board),
    }
    attributes = rng.random() < plenty
    if attributes:
        words |= {"heavy": ["heavy"], "age": ["age"]}
    lines = [
        f"game Random\nboard:\n    {board}",
        "use actions: step, jump, stack, swap, lift, pass" + ", place, slide" * (not endless),
        "players one, two" + ", three" * (rng.random() < 0.4),
        "piece red, green" + " with heavy: bool, age: 0..2" * attributes,
    ]
    for line, brought in EQUIPMENT:
        if rng.random() < plenty and not (endless and "per point" in line):
            lines.append(line)
            words |= brought
    write = Writer(rng, **words)
    setup = [f"put(one red, {spots[0]})", f"put(two green, {spots[2]})"]
    setup += ["put(two red, bag); put(one green, bag)"] * ("pile" in words)
    if endless:
        # What goes through a set cannot be given the endless one of empty points.
        near = "empty & neighbours(occupied)"
        write.parts["set"] = [f"({near})" if t == "empty" else t for t in write.parts["set"]]
        lines.append(f"action place(piece in pool, to in {near}): put(piece, to)")
        lines.append("action slide(from in occupied, to in beyond(from)): move(from, to)")
    return write, [*lines, write.block("setup", "\n".join(setup))]


def _tracks_and_shapes(write, board):
    yield "track ring: a1..b1, b2, a1\ntrack way per player:\n    one: b2, a1\n    two: a1, b1, b2"
    yield "var seeds per point: 0..99 = 1"
    write.parts |= {"track": ["ring", "way", "way[<player>]"], "seeds": ["seeds"]}
    write.parts["number"] = [*write.parts["number"], "seeds[<point>]"]
    if "grid" in board:
        yield "shapes with rotations:\n    | duo duo . ell . |\n    | . . . ell ell |"
        write.parts["shapes"] = ["shapes", "duo", "ell"]
        write.parts["placing"] = ["(first s in placings(<shapes>) where <point> in s)"]


def _actions(write):
    sources = write.fill(write.rng.choice(["mine", "occupied", "<set>"]))
    with write.where(choice=["from"]):
        head = write.fill(f"action act(from in {sources}, to in <set>)")
    with write.about("act", asking=ASKING[:4]):
        bodies = ["move(from, to)", "<effect>\nmove(from, to)", "<block>"]
        bodies += ["require <test>\n<block>", "<effect>\nrequire <test>"]
        yield write.block(head, write.rng.choice(bodies))
    head = write.fill("follow-up extra(at in <few>)")
    with write.about("extra"):
        yield write.block(head, "<effect>")
    if write.parts.get("pile"):
        yield "follow-up roll(drawn in bag): move(drawn, hand[active])"
    else:
        yield write.block("follow-up roll(n in 1..3)", "if n > 1: <effect>")


def _rule(write, form, action):
    rng = write.rng
    if form in ("before turn", "after turn", "result"):
        with write.where(can=["(can place)", "(can step(from: <point>) by <player>)"]):
            if form == "result":
                return write.fill(f"{rng.choice(['win', 'lose', 'draw'])} when <test> and <test>")
            return write.block(f"{form} when <test>")
    if form == "always":
        return write.fill("always <test> or <test>")
    # A move's legality may not depend on itself, so follow-ups ask for none of their own.
    asking = [] if action == "extra" else ASKING
    with write.about(action, asking=asking):
        if form == "declined":
            with write.about("extra"):
                return write.block("after declining extra")
        if form in ("before", "after"):
            return write.block(f"{form} {action}{' when <test>' * (rng.random() < 0.5)}")
        if form == "may" and action == "extra":
            return write.fill("never extra when <test>")
        return write.fill(
            {
                "may": f"may {action}{' when <test> or <test>' * (rng.random() < 0.6)}",
                "never": f"never {action} when <test>",
                "only": f"{action} only when <test>",
                "must": f"must {action} when <test>",
                "best": f"must {action} with {rng.choice(['most', 'least'])} count(<few>)",
            }[form]
        )
