"""`say` lines: a game's own words.

They are lowered once the game is complete, so that nothing in them can reach its fingerprint.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import sayings as w
from ruleboard.dsl.core.sayings import Occasion
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import POINT, POINTS, Type
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.lower import actions, data, loops
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import condition, deeper, typed, value
from ruleboard.dsl.prose import listing

_Key = tuple[Occasion, str, int | None]
_OPENINGS = {one.value: one for one in Occasion if one is not Occasion.APPLIED}
_ABOUT_CHOICES = (Occasion.DECLINED, Occasion.ASKING, Occasion.OFFERING, Occasion.STOP)
"""These have only the choices that were fixed, and so not what an action works out from them."""
_PLAY = "play"
_REMEMBERED = (s.Last, s.Since, s.Times, s.Repetitions)


def lower(game: Context, *, strict: bool) -> w.Sayings:
    """A variant's words take the place of its parent's.

    Only the file's own can be at fault, and only if `strict`.
    """
    books = game.book.ancestry[::-1]
    ages = {book.source: age for age, book in enumerate(books)}
    found: dict[_Key, w.OwnWords] = {}
    kept = len(game.storage.variables), set(game.storage.repeated)
    for age, book in enumerate(books):
        own: dict[_Key, w.OwnWords] = {}
        for node in book.sayings:
            with game.excusing(not strict or book is not game.book):
                for key, subject, words in _entries(game, node):
                    _check_memory(node, words, *kept)
                    if key in own:
                        message = "there are already words for this"
                        hint = "put all the lines under one 'say', and choose with 'if'"
                        raise fault(message, node.span, hint, "duplicate")
                    # A rule that a variant has replaced no longer does what these words say.
                    if subject is None or ages.get(subject.span.source, 0) <= age:
                        own[key] = words
        found |= own
    return found


def _check_memory(node: s.Say, words: w.OwnWords, variables: int, repeated: set[x.Extent]) -> None:
    """The past is kept in the position, so words that asked for more would change the game."""
    for part in walk(*_expressions(words.body)):
        new = isinstance(part, x.Read) and part.variable >= variables
        if new or getattr(part, "extent", None) not in (None, *repeated):
            asking = [one for one in s.walk(node) if isinstance(one, _REMEMBERED)]
            raise fault(
                "words can recall only what a rule or a 'show' line recalls too",
                asking[0].span if len(asking) == 1 else node.span,
                "use the move's own choices, or 'was(...)' for how things stood before it",
                "memory",
            )


def _expressions(body: w.Speech) -> Iterator[x.Expr]:
    for line in body:
        match line:
            case w.Utterance():
                yield from (part for part in line.parts if not isinstance(part, str))
            case w.Pointing():
                yield line.points
            case w.Either():
                yield from (line.condition, *_expressions((*line.then, *line.otherwise)))
            case w.Over():
                yield from (line.value, *_expressions(line.body))


def _occasion(node: s.Say) -> tuple[Occasion, Sequence[s.Name]]:
    words = [name.key for name in node.opening]
    if words == ["after", "turn"] and not node.others:
        return Occasion.TURN, ()
    opening = " ".join(words[:-1])
    if opening not in _OPENINGS or opening == Occasion.TURN.value:
        hint = suggest(opening, _OPENINGS) or (
            f"write 'say after {words[-1]}', or begin with one of "
            + listing([name for name in _OPENINGS if " " not in name][1:], "or")
        )
        raise fault("this does not tell when to say it", node.opening[0].span, hint, "unknown")
    return _OPENINGS[opening], (node.opening[-1], *node.others)


def _entries(game: Context, node: s.Say) -> Iterator[tuple[_Key, s.Node | None, w.OwnWords]]:
    """The words for each thing that a line names, with the declaration of that thing."""
    occasion, names = _occasion(node)

    def words(action: s.Action | None, **given: Type) -> w.OwnWords:
        return _words(game, node, occasion, action, given)

    if occasion is Occasion.TURN:
        yield (occasion, "", None), next(iter(game.of(s.Play)), None), words(None)
    extra = {"changed": POINTS} if occasion is Occasion.MADE else {}
    for name in names:
        key, rule = name.key, game.book.rules.get(name.key)
        action = game.action_nodes.get(key)
        of_rules = occasion in (Occasion.MADE, Occasion.REFUSING, Occasion.ENDING)
        if occasion is Occasion.MOVING:
            _check_known(name, "kind of piece", game.kinds.labels)
            given: dict[str, Type] = {"piece": game.pieces.type, "from": POINT, "to": POINT}
            yield (occasion, key, None), None, words(None, **given)
        elif occasion is Occasion.CHANGING:
            variables = {one.name.key: one for one in game.of(s.Var)}
            _check_known(name, "variable", list(variables))
            yield (occasion, key, None), None, _of_entry(game, node, variables[key])
        elif occasion is Occasion.ENDING and key == _PLAY and not (rule or action):
            yield (occasion, key, None), next(iter(game.of(s.Play)), None), words(None)
        # Where a rule and an action share a name, a refusal or an ending is the rule's.
        elif rule and of_rules and not (action and occasion is Occasion.MADE):
            about = Occasion.APPLIED if occasion is Occasion.MADE else occasion
            for one in _actions_of(game, rule):
                at = actions.index(game, one.name) if one else None
                yield (about, key, at), rule, words(one, **extra)
        elif action:
            at = actions.index(game, name)
            yield (occasion, key, at if of_rules else None), action, words(action, **extra)
        elif key not in game.left_out and not _is_switched_off(game, key):
            known = [*game.action_nodes, *(game.book.rules if of_rules else ())]
            _check_known(name, "action or rule" if of_rules else "action", known)


def _is_switched_off(game: Context, action: str) -> bool:
    rules = game.left_out.values()
    return any(rule.defines and rule.defines.name.key == action for rule in rules)


def _check_known(name: s.Name, what: str, known: Sequence[str]) -> None:
    if name.key not in known:
        hint = suggest(name.key, known) or f"there are {', '.join(known[:12]) or 'none'}"
        raise fault(f"no {what} is called '{name.span.text}'", name.span, hint, "unknown")


def _actions_of(game: Context, rule: s.Rule) -> Sequence[s.Action | None]:
    """The actions whose choices a rule's words can use. With `any` there are none in common."""
    if not rule.actions or rule.actions[0].key == "any" or rule.form == "after declining":
        return [None]
    return list(dict.fromkeys(game.action_nodes[name.key] for name in rule.actions))


def _words(
    game: Context,
    node: s.Say,
    occasion: Occasion,
    action: s.Action | None,
    given: dict[str, Type],
) -> w.OwnWords:
    names = {name: game.local(name, type_) for name, type_ in given.items()}
    lets: list[tuple[x.Local, x.Expr]] = []
    if action:
        head = actions.signature(game, action)
        names |= {choice.local.name: choice.local for choice in head.choices}
        for local, meaning in () if occasion in _ABOUT_CHOICES else head.lets:
            refused = occasion is Occasion.REFUSING
            lets.append((local, meaning if refused else x.Was(meaning.type, meaning)))
    scope = Scope(game, {**names, **{local.name: local for local, _ in lets}})
    return w.OwnWords(node.span, _speech(scope, node.body), tuple(names.values()), tuple(lets))


def _of_entry(game: Context, node: s.Say, variable: s.Var) -> w.OwnWords:
    """As in a starting value, each key goes by the name of its type."""
    keys = [data.key(Scope(game), one) for one in variable.keys]
    given = [game.local(f"key {place}", key.type) for place, key in enumerate(keys)]
    scope = Scope(game, {key.name: local for key, local in zip(keys, given, strict=True)})
    return w.OwnWords(node.span, _speech(scope, node.body), tuple(given))


def _speech(scope: Scope, lines: s.Suite) -> w.Speech:
    spoken: list[w.Utterance | w.Pointing | w.Either | w.Over] = []
    for at, line in enumerate(lines):
        inner = deeper(scope, line)
        match line:
            case s.Spoken():
                parts = (p.value if isinstance(p, s.Text) else value(inner, p) for p in line.parts)
                spoken.append(w.Utterance(tuple(parts)))
            case s.Marking():
                spoken.append(w.Pointing(typed(inner, line.points, POINTS)))
            case s.If():
                branches = _speech(inner, line.then), _speech(inner, line.otherwise)
                spoken.append(w.Either(condition(inner, line.condition), *branches))
            case s.For():
                spoken += _loop(inner, line, line.binders)
            case s.Let():
                meaning = value(inner, line.value)
                local = scope.game.local(line.name.key, meaning.type)
                rest = _speech(inner.bind(line.name.key, local), lines[at + 1 :])
                return (*spoken, w.Over(local, meaning, rest, each=False))
    return tuple(spoken)


def _loop(scope: Scope, line: s.For, binders: Sequence[s.Binder]) -> w.Speech:
    if not binders:
        test, body = condition(scope, line.condition), _speech(scope, line.body)
        return body if test == YES else (w.Either(test, body, ()),)
    bound = loops.bind(deeper(scope, binders[0]), binders[0])
    return (w.Over(bound.local, bound.set, _loop(bound.scope, line, binders[1:]), each=True),)
