"""Seeded random rules over the actions of the Lemma table."""

POINTS = {
    "place": ["to"],
    "cover": ["to"],
    "step": ["from", "to"],
    "slide": ["from", "to"],
    "jump": ["from", "to", "over"],
    "stack": ["from", "to"],
    "swap": ["from", "to"],
    "flip": ["at"],
    "lift": ["at"],
    "exchange": ["at"],
}


class Writer:
    """Each part is picked from templates whose gaps are other parts."""

    def __init__(self, rng, *, regions, colours, most, rich=True):
        self.rng, self.action = rng, None
        self.parts = {
            "colour": colours,
            "n": [str(n) for n in range(1, most + 1)],
            "op": ["<", "<=", "==", ">=", ">"],
            "set": [*regions, "{colour}", "{colour}", "occupied", "empty", "neighbours({colour})"],
            "test": [
                "{point} in {set}",
                "{point} in {set}",
                "{point} not in {set}",
                "count({set}) {op} {n}",
                "no {set} & {set}",
                "some neighbours({point}) & {set}",
                "height({point}) {op} 1",
            ],
            "effect": [
                "remove({place})",
                "put({colour}, {place})",
                "move({point}, {point})",
                "for each p in {set}: p.kind = {colour}",
            ],
            "place": ["{point}", "neighbours({point})", "{set}", "mirror({point})"],
        }
        if rich:
            self.parts["set"] += [
                "mine", "theirs", "down", "in_line({colour}, 3)", "ever(occupied)",
                "({set} - {set})",
                "reach({point}, {set})", "rays({point})", "flanked({point})", "row({point})",
                "at_distance({point}, height({point}))", "neighbours(last.to)", "was({colour})",
            ]  # fmt: skip
            self.parts["test"] += [
                "count({set}) % 3 == 1",
                "count({set}) / 2 {op} count({set}) - {n}",
                "count(pieces(board) & {colour}) {op} {n}",
                "{point}.x * {n} {op} count({set})",
                "turns % 2 == 0",
                "distance({point}, last.to) {op} {n}",
                "every q in {set}: some neighbours(q) & {set}",
                "max(height(q) for q in {set}) {op} 2",
                "top({point}) is top(mirror({point}))",
            ]
            self.parts["effect"] += [
                "turn_over({place})",
                "move(occupied, by: rotate)",
                "move_stack({point}, mirror({point}))",
                "move(neighbours({point}) & occupied, {point})",
            ]

    def __getitem__(self, part):
        if part == "point":
            return self.rng.choice(POINTS.get(self.action, ["last.to"]))
        while True:
            template = self.rng.choice(self.parts[part])
            if self.action or "{point}" not in template:
                return template.format_map(self)

    def condition(self):
        if self.action in ("place", "cover", "exchange") and self.rng.random() < 0.3:
            return f"piece is {self['colour']}"
        return self["test"]

    def rule(self, form, action=None):
        self.action = None if form in ("always", "win", "lose", "draw") else action
        if self.action is None:
            return f"{form}{'' if form == 'always' else ' when'} ({self.condition()})"
        if form in ("before", "after"):
            test = f" when ({self.condition()})" if self.rng.random() < 0.5 else ""
            return f"{form} {action}{test}: {self['effect']}"
        return f"{form} {action} when ({self.condition()})"
