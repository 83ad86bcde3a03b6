"""Lava written a second time, straight from its rules, to hold `lava.game` against."""

COLOURS = ("red", "green", "blue")
NORTHWEST_FIRST = (
    "RGGR GRRG RBBR BRRB RBGR GRRB RGBR BRRG GRRG RGGR GBBG BGGB "
    "GBRG RGGB GRBG BGGR BRRB RBBR BGGB GBBG BGRB RBBG BRGB GBBR"
)
FACES = dict(zip("abcdefghijklmnopqrstuvwx", NORTHWEST_FIRST.split(), strict=True))
OFFSETS = ((0, 1), (1, 1), (0, 0), (1, 0))
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def corners(cell):
    return [(cell[0] + x, cell[1] + y) for x, y in OFFSETS]


def own_colour(face):
    return COLOURS[(ord(face) - 97) // 8]


def neck(cell, face):
    ends = corners(cell)
    return (ends[0], ends[3]) if ord(face) % 2 else (ends[1], ends[2])


class Lava:
    def __init__(self, **options):
        self.options = options
        self.seats = COLOURS[: options.get("players", 2)]
        self.playing = list(self.seats)
        self.dice, self.tint, self.last = {}, {}, None
        self.mover, self.turns, self.laid, self.winners = "red", 0, 0, None
        count = options.get("num_dice", 48)
        self.stock = {c: len(range(at, count, 3)) for at, c in enumerate(COLOURS)}

    def fitting(self, cell):
        shown = [self.tint.get(corner) for corner in corners(cell)]
        return [
            face
            for face, tints in FACES.items()
            if all(s is None or s[0].upper() == t for s, t in zip(shown, tints, strict=True))
        ]

    def frontier(self):
        return {(x + a, y + b) for x, y in self.dice for a, b in SIDES} - set(self.dice)

    def moves(self):
        cells = self.frontier() if self.dice else {(0, 0)}
        if self.laid and self.options.get("second_die") == "adjacent":
            cells &= {(self.last[0] + a, self.last[1] + b) for a, b in SIDES}
        return sorted(
            (cell, face)
            for cell in cells
            for face in self.fitting(cell)
            if self.stock[own_colour(face)]
            and (self.dice or len(set(FACES[face])) == 3)
            and (self.options.get("dice") != "dice_own" or own_colour(face) == self.mover)
        )

    def put(self, cell, face):
        self.dice[cell] = face
        self.stock[own_colour(face)] -= 1
        for corner, letter in zip(corners(cell), FACES[face], strict=True):
            self.tint[corner] = COLOURS["RGB".index(letter)]

    def forced(self):
        for x, y in sorted(self.frontier(), key=lambda cell: (-cell[1], cell[0])):
            across = (x - 1, y) in self.dice or (x + 1, y) in self.dice
            upright = (x, y - 1) in self.dice or (x, y + 1) in self.dice
            faces = self.fitting((x, y)) if across and upright else []
            if len(faces) == 1 and self.stock[own_colour(faces[0])]:
                return (x, y), faces[0]
        return None

    def blobs(self):
        """Each as (corners, colour, closed, size, extent)."""
        groups = {corner: {corner} for corner in self.tint}
        for cell, face in self.dice.items():
            one, other = neck(cell, face)
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
        for group in {frozenset(group) for group in groups.values()}:
            necks = [cell for cell, face in self.dice.items() if neck(cell, face)[0] in group]
            closed = all((x - a, y - b) in self.dice for x, y in group for a, b in OFFSETS)
            extent = max(len({x for x, _ in necks}), len({y for _, y in necks}))
            yield group, self.tint[min(group)], closed, len(necks), extent

    def play(self, cell, face):
        earlier = {group for group, _, closed, _, _ in self.blobs() if closed}
        self.put(cell, face)
        self.last, self.laid = cell, self.laid + 1
        while auto := self.forced():
            self.put(*auto)
        self.judge(earlier)
        again = self.turns and self.laid < self.options.get("dice_per_turn", 1)
        if self.winners is not None or (again and self.mover in self.playing and self.moves()):
            return
        self.turns, self.laid = self.turns + 1, 0
        at = self.seats.index(self.mover)
        self.mover = next(p for p in (self.seats * 2)[at + 1 :] if p in self.playing)
        if not self.moves():
            self.winners = ()

    def judge(self, earlier):
        blobs, mover = list(self.blobs()), self.mover
        smallest, limit = self.options.get("blob_size", 0), self.options.get("blob_extent") or 8
        sealed = {c for g, c, shut, n, _ in blobs if shut and g not in earlier and n >= smallest}
        sprawling = {colour for _, colour, shut, _, extent in blobs if not shut and extent >= limit}
        if self.options.get("aim") == "win_own_colour":
            fatal, prize = set(self.playing) - {mover}, {mover}
        else:
            fatal, prize = {mover}, set(COLOURS) - {mover}
        if sealed & fatal or mover in sprawling:
            self.playing.remove(mover)
        elif sealed & prize:
            self.winners = (mover,)
            return
        if len(self.playing) >= 2:
            self.playing = [player for player in self.playing if player not in sprawling]
        if len(self.playing) < 2:
            self.winners = tuple(self.playing)
