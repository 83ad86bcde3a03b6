"""What goes in each section of a booklet, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.prose import listing
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, RuleError, State
from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.booklet import equipment, examples, lemma, wording
from ruleboard.interpreter.booklet.cutouts import cutouts
from ruleboard.interpreter.booklet.inventory import inventory
from ruleboard.interpreter.booklet.wording import label, sentence, title, told
from ruleboard.interpreter.narration.events import be


@limits.deep_trees
def compose(game: Game, *, with_cutouts: bool = True) -> d.Booklet:
    """The rulebook of a game, as it is played with the options that it was loaded with."""
    book = game.rulebook
    assert book is not None
    start: State | None = None
    with suppress(RuleError):
        start = game.start()
    stock, parts = inventory(game, start), _Parts(game, book)
    drawn = list(examples.examples(book))
    sections: dict[str, Iterable[d.Block]] = {
        "Aim": parts.aim(),
        "Equipment": equipment.equipment(game, book, stock),
        "Setup": equipment.setup(game, book, start),
        "A turn": parts.turn(start),
        "What the words mean": parts.terms(),
        "The rules": parts.rules(),
        "The ending": parts.ending(),
        "Tables": equipment.tables(game, book, parts.needed),
        "Options": parts.options(),
        "Examples": [d.Paragraph(examples.KEY), *drawn] if drawn else [],
        "The order of play, step by step": parts.steps(),
    }
    found = [d.Section(name, tuple(blocks)) for name, blocks in sections.items()]
    if with_cutouts:
        found += cutouts(game, book, start, stock)
    credit = sentence(game.core.credit)
    return d.Booklet(game.title, credit, tuple(section for section in found if section.blocks))


class _Parts:
    """A file's rules and actions, sorted by where a player would look for them."""

    def __init__(self, game: Game, book: Rulebook) -> None:
        self._game, self._book = game, book
        self._is_lemma = lemma.is_its_equipment(book)
        self._option_of = _switched_off(game, book)
        self._rules = [rule for rule in book.rules.values() if rule not in self._option_of]
        self._order = [n for n in book.declarations if isinstance(n, s.Play | s.Phase)]
        setups = (node for node in book.declarations if isinstance(node, s.Setup))
        told_of = [*book.rules.values(), *book.actions.values(), *self._order, *setups]
        self.needed = list(wording.needed(book, told_of))

    def aim(self) -> Iterator[d.Block]:
        core = self._game.core
        if core.about:
            yield d.Paragraph(sentence(core.about))
        else:
            yield from (told(self._book, rule) for rule in self._rules if _ends(rule, "win"))
        counts = next((sorted(o.allowed) for o in core.options if o.name == "players"), None)
        number = str(len(core.players.labels))
        if counts and len(counts) > 1:
            low, *between, high = counts
            unbroken = between and isinstance(low, int) and high == low + len(counts) - 1
            number = f"{low} to {high}" if unbroken else listing(map(str, counts), "or")
        yield d.Paragraph(f"For {number} player{'s' * (number != '1')}.")

    def turn(self, start: State | None) -> Iterator[d.Block]:
        book, players = self._book, [title(name) for name in self._game.players]
        seats = next((node for node in book.declarations if isinstance(node, s.Players)), None)
        if seats and seats.description:
            yield told(book, seats)
        elif players[:2] == ["First", "Second"]:
            yield d.Paragraph("Choose who goes first. Play passes round the table.")
        elif len(players) > 1:
            first = start.mover if start and self._game.core.in_order else None
            order = f"The players, in turn order, are {listing(players)}."
            if seats and len(seats.seats) > len(players):
                more = [title(seat.name.key) for seat in seats.seats[len(players) :]]
                order += f" With more players, {listing(more)} {be(*more)} seated after them."
            begins = first in self._game.players
            yield d.Paragraph(order + (f" The first turn goes to {title(first or '')}." * begins))
        if self._is_lemma:
            yield from lemma.TURN
        for node in self._in_running_order():
            yield told(book, node, title(node.name.key) if isinstance(node, s.Phase) else "")
        permitted = self._actions(self._rules, opening=True)
        follow_ups = [a for a in self._actions([*self._rules, *self._order]) if a not in permitted]
        if self._is_lemma:
            permitted = list(book.actions.values())
        if permitted:
            one = "On your turn, make this move:"
            several = "The moves:" if self._is_lemma else "On your turn, make one of these moves:"
            yield self._moves(one if len(permitted) == 1 else several, permitted)
        if follow_ups:
            words = "These come only when the rules call for them:"
            yield self._moves(words if permitted else "The moves:", follow_ups)

    def _in_running_order(self) -> list[s.Play | s.Phase]:
        """The `play` block, and after each block the phases that it runs."""
        phases = {node.name.key: node for node in self._order if isinstance(node, s.Phase)}
        waiting: list[s.Play | s.Phase] = [n for n in self._order if isinstance(n, s.Play)]
        found = []
        while waiting:
            found.append(node := waiting.pop())
            calls = [step.call.name.key for step in s.walk(node) if isinstance(step, s.Do)]
            waiting += reversed([phases.pop(name) for name in calls if name in phases])
        return found

    def _actions(self, nodes: Iterable[s.Declaration], opening: bool = False) -> list[s.Action]:
        """Those that these declarations permit or, unless `opening`, ask for."""
        names, waiting = set[str](), list(nodes)
        while waiting:
            node = waiting.pop()
            new = set[str]()
            if isinstance(node, s.Rule) and node.form == "may":
                new |= {name.key for name in node.actions}
                new |= self._book.actions.keys() if "any" in new else set()
            asks = (step for step in s.walk(node) if isinstance(step, s.Ask | s.Then))
            new |= set() if opening else {offer.name.key for ask in asks for offer in ask.offers}
            waiting += [self._book.actions[name] for name in (new - names) & {*self._book.actions}]
            names |= new
        found = [action for name, action in self._book.actions.items() if name in names]
        return [action for action in found if not (opening and action.follow_up)]

    def _moves(self, words: str, actions: Sequence[s.Action]) -> d.Paragraph:
        defining = {rule.defines: rule for rule in self._book.rules.values() if rule.defines}
        points = (told(self._book, defining.get(a, a), title(a.name.key)) for a in actions)
        return d.Paragraph(words, points=tuple(points))

    def _decides(self, rule: s.Rule) -> bool:
        """A definition that its author explains is given under the ending in its own right."""
        used = wording.needed(self._book, [rule])
        return _ends(rule) or any(_ends(node) and not wording.term(node)[1] for node in used)

    def rules(self) -> Iterator[d.Block]:
        if self._is_lemma:
            yield from lemma.RULES
        # A rule that defines its action has been given with the moves.
        rules = [rule for rule in self._rules if not self._decides(rule) and not rule.defines]
        if rules:
            yield d.Numbered(tuple(told(self._book, rule) for rule in rules))

    def ending(self) -> Iterator[d.Block]:
        if self._is_lemma:
            yield from lemma.ENDING
        said = [told(self._book, rule) for rule in self._rules if self._decides(rule)]
        said += [wording.as_a_rule(n) for n in self.needed if wording.term(n)[1] and _ends(n)]
        if len(said) > 1:
            yield d.Numbered(tuple(said))
        else:
            yield from said
        if not said and any(_ends(node) for node in self._order):
            yield d.Paragraph('The game ends as the order of play says, under "A turn".')
        seats = (n for n in self._book.declarations if isinstance(n, s.Players))
        in_play = [*self._rules, *self._order, *self._book.actions.values(), *self.needed]
        if any(len(n.seats) > 2 for n in seats) and any(_ends(n, "lose") for n in in_play):
            yield d.Paragraph(
                "A player who loses is out, and the others play on. The last player in wins. "
                "If nobody is left, the game is drawn."
            )

    def terms(self) -> Iterator[d.Block]:
        for node in self._book.declarations:
            if not isinstance(node, s.Def) or wording.is_standard(node):
                continue
            lead, words = wording.term(node)
            if words and not _ends(node):
                yield d.Paragraph(words, lead)
            elif words is None and (node.replaces or node in self.needed) and not self._is_lemma:
                yield wording.exactly(self._book, node)

    def steps(self) -> Iterator[d.Block]:
        """A description may be brief, and no rule states the order of play, so it is spelt out."""
        described = [node for node in self._in_running_order() if node.description]
        if described:
            yield d.Paragraph('This says exactly what "A turn" does, to settle any doubt.')
        yield from (wording.exactly(self._book, node) for node in described)

    def options(self) -> Iterator[d.Block]:
        usual = self._actions([*self._rules, *self._order])
        for option in self._game.core.options:
            rules = [rule for rule, name in self._option_of.items() if name == option.name]
            if option.name == "players" and not rules and len(option.description) < _BRIEF:
                continue
            actions = [action for action in self._actions(rules) if action not in usual]
            points = [told(self._book, rule) for rule in rules]
            points += [told(self._book, action, title(action.name.key)) for action in actions]
            words = f"{sentence(option.description)} {_settings(option)}".strip()
            words += " Another setting brings in these rules:" * bool(points)
            yield d.Paragraph(words, title(option.name), tuple(points))


_BRIEF = 30
"""A description of the number of players that is shorter says no more than the aim has."""


def _settings(option: g.Option) -> str:
    allowed = option.allowed
    if isinstance(allowed, range) and len(allowed) > 3:
        values = f"anything from {allowed[0]} to {allowed[-1]}"
    else:
        values = listing(map(_setting, allowed), "or")
    return f"Choose {values}; the usual choice is {_setting(option.value)}."


def _setting(value: str | int) -> str:
    return str(value) if isinstance(value, int) else f'"{label(value)}"'


def _names(node: s.Node) -> list[str]:
    return [name.key for name in s.walk(node) if isinstance(name, s.Name)]


def _switched_off(game: Game, book: Rulebook) -> dict[s.Rule, str]:
    """The rules that do not apply with these options, each with the option that brings it in."""
    found: dict[s.Rule, str] = {}
    options = [option.name for option in game.core.options]
    for rule in game.core.rules:
        node = book.rules.get(rule.name)
        names = _names(node.condition) if node and node.condition else []
        named = [name for name in names if name in options]
        if node and named and all(_never_holds(c.condition) for c in rule.clauses):
            found[node] = named[0]
    in_force = {rule.name for rule in game.core.rules}
    for name, node in book.rules.items():
        named = [key for key in _names(node.switch) if key in options] if node.switch else []
        if named and name not in in_force:
            found[node] = named[0]
    for node in book.rules.values():
        # What follows from declining belongs with the only rules that let a player decline.
        offering = [rule for rule in book.rules.values() if _lets_decline(rule, node)]
        if offering and all(rule in found for rule in offering):
            found[node] = found[offering[0]]
    return {rule: found[rule] for rule in book.rules.values() if rule in found}


def _lets_decline(rule: s.Rule, other: s.Rule) -> bool:
    declined = {name.key for name in other.actions} if other.form == "after declining" else set()
    thens = (step for step in s.walk(rule) if isinstance(step, s.Then) and step.mode == "may")
    return any(offer.name.key in declined for then in thens for offer in then.offers)


def _never_holds(condition: x.Expr) -> bool:
    return isinstance(condition, x.Const) and not condition.value


def _ends(node: s.Node, word: str = "") -> bool:
    """Whether it can end the game or put a player out; with a word, in that way."""
    return any(
        (isinstance(step, s.GameEnd) and word in ("", step.word))
        or (isinstance(step, s.ByScore) and word in ("", "win"))
        for step in s.walk(node)
    )
