"""What a game can keep from its players, as far as its rules alone tell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.pieces import BY_OWNER
from ruleboard.dsl.core.walk import children, free_locals, walk
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.passes.plan import clauses


class SecretError(RuleboardError):
    """The answer would give a secret away, or could not be found without one."""


class Stores(NamedTuple):
    """Where a choice goes, if that is nowhere but into things that may be hidden."""

    pieces: bool = False
    """It decides which piece is put or moved, and so is as secret as that piece."""
    fields: bool = False
    entries: tuple[e.Assign, ...] = ()


class Secrets:
    @limits.deep_trees
    def __init__(self, core: g.Game) -> None:
        # Only parts of the game are kept, so that `secrets_of` can let the game go.
        self._variables, self._pile_type = core.variables, core.pile_type
        everyone = (1 << len(core.players.labels)) - 1
        self.piles = {at for at, pile in enumerate(core.piles) if pile.seen_by != everyone}
        self.fields = {field for kind in core.pieces.kinds for field, _ in kind.secrets}
        self.invisible = any(kind.invisible and kind.secrets for kind in core.pieces.kinds)
        self.variables = {
            at: variable.seen_by
            for at, variable in enumerate(core.variables)
            if variable.seen_by is not None and variable.seen_by != everyone
        }
        """Who sees each variable that not everyone does."""
        marked = any(choice.seen_by for action in core.actions for choice in action.choices)
        self.beyond_piles = bool(self.fields or self.variables or marked)
        self.any = self.beyond_piles or bool(self.piles)
        self.stores: dict[tuple[int, int], Stores] = {}
        self.choices: set[tuple[int, int]] = set()
        """Each action and place of a choice that some player may miss."""
        self.memories: set[int] = set()
        """The variables behind `last` that may hold such a choice."""
        if self.any:
            self._find_choices(core)
            self._find_copies(core)

    def _find_choices(self, core: g.Game) -> None:
        for index, action in enumerate(core.actions):
            ruled = (
                c for form in (g.Form.BEFORE, g.Form.AFTER) for *_, c in clauses(core, form, index)
            )
            block = (*action.body, *(e.If(clause.condition, clause.effects) for clause in ruled))
            for local, value in reversed(action.lets):
                block = (e.Bind(local, value, block),)
            for at, choice in enumerate(action.choices):
                if choice.seen_by or action.sealed or choice.local.type == core.pieces.type:
                    self.choices.add((index, at))
                elif stores := self._stores(block, choice.local):
                    self.stores[index, at] = stores
                    self.choices.add((index, at))
            doubtful = {
                c.local for at, c in enumerate(action.choices) if (index, at) in self.choices
            }
            self.memories |= {
                note.variable for note in notes(action) if self.tells(action, note.value, doubtful)
            }

    def _stores(self, block: e.Block, choice: x.Local) -> Stores | None:
        found = Stores()
        for effect, bears in _swayed(block, {choice}, decided=False):
            if isinstance(effect, e.Put | e.Transfer | e.Change):
                places = (
                    (effect.source, effect.target)
                    if isinstance(effect, e.Transfer)
                    else (effect.place,)
                )
                if any(place and bears & free_locals(place) for place in places):
                    return None
                if not isinstance(effect, e.Change):
                    found = found._replace(pieces=True)
                elif effect.field in self.fields or not e.on_board(effect.place):
                    found = found._replace(fields=True)
                else:
                    return None
            elif isinstance(effect, e.Assign) and effect.variable in self.variables:
                found = found._replace(entries=(*found.entries, effect))
            elif not isinstance(effect, e.Require | e.Assign) or (
                isinstance(effect, e.Assign)
                and self._variables[effect.variable].origin == "declared"
            ):
                return None
        return found if any(found) else None

    def _find_copies(self, core: g.Game) -> None:
        """The interpreter's own variables are nobody's to see if they may hold a secret."""
        blocks = [step.effects for step in core.program if isinstance(step, g.Run)]
        effects = (one for block in (*blocks, *(a.opening for a in core.actions)) for one in block)
        copies = [
            node
            for node in walk(*effects)
            if isinstance(node, e.Assign)
            and core.variables[node.variable].origin in ("past", "program")
        ]
        sealed = {action.sealed for action in core.actions}
        marked = {c.local for action in core.actions for c in action.choices if c.seen_by}
        while found := {
            copy.variable
            for copy in copies
            if copy.variable not in self.variables.keys() | sealed
            and (any(self.peeks(copy.value)) or marked & free_locals(copy.value))
        }:
            self.variables |= dict.fromkeys(found, 0)

    def tells(self, action: g.Action, value: x.Expr, missed: set[x.Local]) -> bool:
        """Whether a value that an action notes would tell of a secret, or of these choices."""
        used = free_locals(value)
        for local, meaning in reversed(action.lets):
            if local in used:
                if any(self.peeks(meaning)):
                    return True
                used |= free_locals(meaning)
        return bool(used & missed)

    def peeks(self, *roots: Node) -> Iterator[x.Expr]:
        """Each expression under the roots whose own value may turn on a secret."""
        stack = list(roots)
        while stack:
            node = stack.pop()
            if isinstance(node, x.FieldOf) and self._plain_to_see(node):
                stack += children(node.piece)
                continue
            stack += children(node)
            if isinstance(node, x.Expr) and self._peeks(node):
                yield node

    def _plain_to_see(self, node: x.FieldOf) -> bool:
        top = node.piece
        open_ = node.field not in self.fields and not self.invisible
        return open_ and isinstance(top, x.Top) and top.place.type != self._pile_type

    def _peeks(self, node: x.Expr) -> bool:
        if isinstance(node, x.Read):
            return node.variable in self.variables or node.variable in self.memories
        if isinstance(node, x.Having):
            return self.invisible or node.field in self.fields
        if isinstance(node, x.Top | x.Contents | x.Tally):
            in_pile = node.place.type == self._pile_type
            if isinstance(node, x.Tally) and not node.among:
                return self.invisible and not in_pile
            return bool(self.fields or (in_pile and self.piles))
        if Part.FIELDS in node.reads:
            return self.any
        return self.invisible and Part.HEIGHTS in node.reads


def _swayed(
    block: e.Block, bears: set[x.Local], *, decided: bool
) -> Iterator[tuple[e.Effect, set[x.Local]]]:
    """The effects that some locals bear on, by their values or by `decided` whether they run."""
    for effect in block:
        if isinstance(effect, e.Bind):
            more = {effect.local} if bears & free_locals(effect.value) else set()
            yield from _swayed(effect.body, bears | more, decided=decided)
        elif isinstance(effect, e.If | e.While | e.ForEach):
            test = effect.set if isinstance(effect, e.ForEach) else effect.condition
            inner = (*effect.then, *effect.otherwise) if isinstance(effect, e.If) else effect.body
            yield from _swayed(inner, bears, decided=decided or bool(bears & free_locals(test)))
        elif decided or bears & free_locals(effect):
            yield effect, bears


def notes(action: g.Action) -> list[e.Assign]:
    """What an action writes down for `last`."""
    return [node for node in walk(*action.closing) if isinstance(node, e.Assign)]


_KNOWN: WeakKeyDictionary[g.Game, Secrets] = WeakKeyDictionary()


def secrets_of(core: g.Game) -> Secrets:
    if core not in _KNOWN:
        _KNOWN[core] = Secrets(core)
    return _KNOWN[core]


def has_secrets(core: g.Game) -> bool:
    return secrets_of(core).any


def sees(seats: int, seers: int, owner: int | None) -> bool:
    """Whether every one of `seats` is among `seers`, which may be `BY_OWNER`."""
    if seers == BY_OWNER:
        seers = 0 if owner is None else 1 << owner
    return seers & seats == seats
