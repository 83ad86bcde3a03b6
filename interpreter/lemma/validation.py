"""The checks that need no proof: `syntax`, `outside`, `repeal` and `unintroduced`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import attrs
from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, Span, suggest
from ruleboard.dsl.files import plain_lines
from ruleboard.dsl.parse import parse
from ruleboard.dsl.prose import listing
from ruleboard.dsl.spelling import normal
from ruleboard.dsl.syntax.locals import local_names
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import PLACE, Book, Definition
from ruleboard.interpreter.lemma.splicing import free_names
from ruleboard.interpreter.lemma.verdicts import Grounds, Refusal, refuse

LONGEST = 4_000
"""Characters in a rule, a definition or an example."""
_NAMED = re.compile(r"^(?:rule|replace)\s+[^\s:]+\s*:\s*", re.IGNORECASE)
_REDEFINING = (s.Drop, s.Header, s.Note, s.Setting, s.Players, s.Board, s.Supply, s.Stacks)
_REDEFINING_TOO = (s.Setup, s.Play, s.Symbols, s.Look, s.Say, s.Notation, s.Advantage)


@frozen
class Proposal:
    """A rule or a definition that has passed these checks, and the book with it added."""

    text: str
    node: s.Rule | Definition
    book: Book
    objection: Grounds | None = None
    """One that the table may overrule."""


def written(node: s.Node) -> str:
    return node.span.text.strip()


def form(rule: s.Rule) -> str:
    """A rule's text without its name."""
    return _NAMED.sub("", written(rule))


def parsed(book: Book, text: str) -> tuple[s.Declaration, ...]:
    """Everything that a text declares. Several declarations may share a line, parted by `;`."""
    if len(text) > LONGEST:
        raise refuse("syntax", None, f"it is longer than the limit of {LONGEST:,} characters")
    name = f"rule {book.count + 1}"
    whole = parse(Source(name, plain_lines(text).strip()))
    if whole.faults:
        several: list[s.Declaration] = []
        rest = ""
        for piece in text.split(";") if text.count(";") < 20 else ():
            rest = f"{rest};{piece}" if rest else piece.strip()
            found = parse(Source(name, rest))
            if not found.faults:
                several, rest = [*several, *found.declarations], ""
        if rest or not several:
            raise _unreadable([_for_a_player(text, fault) for fault in whole.faults])
        return tuple(several)
    if not whole.declarations:
        raise refuse("syntax", None, "there is no rule here", "A rule reads like 'may place'.")
    return whole.declarations


def _for_a_player(text: str, fault: Diagnostic) -> Diagnostic:
    """A syntax error with a hint for someone who may be typing plain English."""
    hint = fault.hint
    if "->" in text:
        hint = "put '=>' between the rule and its example"
    elif text.rstrip().endswith("."):
        hint = "leave out the full stop"
    elif fault.cause == "layout":
        hint = "a rule reads like 'may place when piece is red'"
    return attrs.evolve(fault, hint=hint)


def _unreadable(faults: Sequence[Diagnostic]) -> Refusal:
    return refuse("syntax", None, faults[0].message, diagnostics=tuple(faults))


def read(book: Book, text: str, players: Iterable[str] = ()) -> Proposal:
    """Raises the first refusal that the words alone call for, `compound` for several statements."""
    nodes = parsed(book, text)
    after, repeals, strays = book, [], []
    for node in nodes:
        repeal = _repeal(after, node)
        repeals += [repeal] if repeal else []
        if isinstance(node, s.Rule) and not (repeal and node.defines):
            after = after.with_rule(s.evolve(node, name=None) if repeal else node)
        elif not repeal and isinstance(node, Definition) and not getattr(node, "follow_up", False):
            after = after.with_declarations(node)
        elif not repeal:
            strays.append(node)
    _check_names(after, nodes, {normal(player) for player in players})
    if strays:
        why = "it is neither a rule nor a definition, and the equipment is fixed"
        advice = "A rule permits, forbids or requires a move, or says what follows from one."
        raise refuse("outside", 5, why, advice)
    if any(isinstance(node, s.Rule) and node.switch for node in nodes):
        why = "a rule at this table cannot depend on an option"
        raise refuse("outside", 5, why, "Put its condition after 'when'.")
    counting = _counts_turns(after, nodes)
    try:
        _check_in_order(after, nodes, repeals)
    except Refusal as later:
        raise (Refusal(attrs.evolve(counting, allowable=False)) if counting else later) from None
    [node] = nodes
    assert isinstance(node, s.Rule | Definition)
    added = after.rules[-1] if isinstance(node, s.Rule) else node
    return Proposal(written(node), added, after, counting)


def _check_in_order(book: Book, nodes: Sequence[s.Declaration], repeals: list[Refusal]) -> None:
    if repeals:
        raise repeals[0]
    for node in nodes:
        if isinstance(node, s.Rule) and node.form != "may":
            _check_introduced(book, node)
    if len(nodes) > 1:
        why = f"it makes {len(nodes)} statements"
        raise refuse("compound", 4, why, "Say just one of them.")


def _counts_turns(book: Book, nodes: Sequence[s.Declaration]) -> Grounds | None:
    """A player's own action is looked at when it is defined, and a `def` whenever it is used."""
    roots = (root for node in nodes for root in book.reached(node))
    if not any(name.key == "turns" for root in roots for name in free_names(root)):
        return None
    why = "it counts the turns, which are no part of the board or the disks"
    return Grounds("outside", 5, why, "Count disks instead.", allowable=True)


def _repeal(book: Book, node: s.Declaration) -> Refusal | None:
    def repeal(why: str, advice: str = "Choose another name.", *names: s.Name) -> Refusal:
        rules = sorted({book.numbers[name.key] for name in names if name.key in book.numbers})
        return refuse("repeal", 2, why, advice, rules=tuple(rules))

    hem = "A rule can be hemmed in by a ban, but not taken back."
    if isinstance(node, s.Drop):
        return repeal("it takes a rule back", hem, *node.names)
    if isinstance(node, s.Rule) and node.name and node.replaces:
        return repeal("it replaces a rule", hem, node.name)
    if isinstance(node, s.Rule) and node.name and node.name.key in book.numbers:
        why = f"there is already a rule called '{node.name.key}'"
        return repeal(why, "Choose another name.", node.name)
    if node.replaces or isinstance(node, (*_REDEFINING, *_REDEFINING_TOO)):
        return repeal("it changes what is already settled", "Add a rule instead.")
    named = node.defines if isinstance(node, s.Rule) else node
    if isinstance(named, s.Action):
        key = named.name.key
        if key in book.actions:
            advice = f"Permit '{key}' as it is, give it an effect, or choose another name."
            return repeal(f"it redefines the action '{key}'", advice)
        if key in vocabulary.values(book):
            return repeal(f"'{key}' already means something")
        return None
    names = named.names if isinstance(named, s.Kinds) else ()
    for name in (named.name,) if isinstance(named, s.Named) else names:
        if name.key in vocabulary.taken(book):
            return repeal(f"'{name.key}' already means something")
    return None


def _check_names(book: Book, nodes: Sequence[s.Declaration], players: set[str]) -> None:
    """A known name that is misused is `syntax`; one that Lemma does not know is `outside`."""
    try:
        book.core  # noqa: B018
    except GameFileError as error:
        known = vocabulary.taken(book) | book.numbers.keys()
        faults = [_at_the_table(book, fault, known) for fault in error.diagnostics]
        misused = [fault for fault in faults if fault.code != "outside"]
        if misused:
            raise _unreadable(misused) from None
        word = faults[0].span.text if faults[0].span else ""
        why = f"'{word}' names a particular player" if normal(word) in players else None
        why = why or (faults[0].message if faults[0].cause == "no-action" else None)
        why = why or f"'{word}' is no part of the board, the disks or the moves made"
        raise refuse("outside", 5, why, diagnostics=tuple(faults)) from None
    for node in nodes:
        _check_memories(node)
        _check_players(book, node)


def _at_the_table(book: Book, fault: Diagnostic, known: set[str]) -> Diagnostic:
    """The fault with a hint that makes sense where nothing can be imported."""
    word = normal(fault.span.text) if fault.span else ""
    if fault.code != "unknown" or not word.isidentifier():
        return fault
    hint = fault.hint
    if fault.cause == "no-action":
        near = suggest(word, book.actions)
        hint = near or f"define it as you permit it: may {word}(at in occupied): EFFECT"
    elif fault.cause == "undeclared":
        hint = "a rule speaks of points, disks, their colours and the moves made"
    return attrs.evolve(fault, hint=hint, code="unknown" if word in known else "outside")


def _check_memories(node: s.Declaration) -> None:
    """What `ever` remembers is saved under the words in its brackets, so they must stand alone."""
    bound = local_names(node)
    for call in s.walk(node):
        if isinstance(call, s.Call) and call.name.key == "ever":
            for name in (name for name in _free_names(call) if name in bound):
                message = f"at the table, 'ever' cannot depend on '{name.key}'"
                hint = "name the set itself, as in ever(red)"
                raise _unreadable([Diagnostic(message, name.span, hint, "type")])


def _check_players(book: Book, node: s.Declaration) -> None:
    def outside(why: str, span: Span) -> Refusal:
        hint = "a rule knows only 'mover', 'mine' and 'theirs'"
        return refuse("outside", 5, why, diagnostics=(Diagnostic(why, span, hint, "outside"),))

    for name in _free_names(node):
        if name.key in vocabulary.seats(book):
            raise outside(f"'{name.key}' names a particular player", name.span)
        if name.key == "chance":
            raise outside("it uses chance", name.span)
        if name.key in vocabulary.seating(book):
            raise outside(f"'{name.key}' speaks of the players or where they sit", name.span)
    for part in s.walk(node):
        player = part.player if isinstance(part, s.Then | s.Can) else None
        if player and not (isinstance(player, s.Name) and player.key == "mover"):
            raise outside("it hands a move to someone other than the mover", player.span)


def _free_names(root: s.Node) -> list[s.Name]:
    """The names that stand for something, leaving out labels and those bound on the spot."""
    parts, bound = list(s.walk(root)), local_names(root)
    labels = {p.name for p in parts if isinstance(p, s.Argument | s.Rule | s.Named)}
    return [p for p in parts if isinstance(p, s.Name) and p not in labels and p not in bound]


def _check_introduced(book: Book, rule: s.Rule) -> None:
    spoken = [name.key for root in book.reached(rule) for name in _free_names(root)]
    missing = [
        name
        for name in dict.fromkeys(spoken)
        if name in book.actions
        and name not in (PLACE, *book.introduced)
        and not book.actions[name].follow_up
    ]
    if missing:
        why = f"no rule has introduced {listing([repr(name) for name in missing], 'or')}"
        raise refuse("unintroduced", 4, why, f"First make a rule that lets players {missing[0]}.")
