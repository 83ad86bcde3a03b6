"""Sentences that permit, forbid or demand: `may`, `never`, `only`, `must` and `always`."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.clauses import Aside
from ruleboard.interpreter.lemma.interpreting.conditions import condition, is_event
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.events import INVENTED, EventReader
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.logic import FALSE, TRUE, Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.moods import Demand
from ruleboard.interpreter.lemma.interpreting.nouns import Referent
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.roles import ANY, Deed
from ruleboard.interpreter.lemma.interpreting.states import Stater, leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import is_disk, speaks_of, tagged, without

_PROVISOS = ("unless", "only", "until")
_PLACING = ("go", "put", PLACE)


def clause_when(asked: Formula) -> str:
    need(asked != FALSE)
    return "" if asked == TRUE else f" when {logic.written(asked)}"


class Limiter:
    def __init__(self, describer: Describer, main: Sequence[Tree], asides: Sequence[Aside]) -> None:
        self._describer, self._doubts = describer, describer.doubts
        said = Demand(describer, main, asides)
        self._mood, self._parts, self._asides = said.mood, said.parts, said.asides
        self._past, self._if_able = said.past, said.if_able

    def rule(self) -> str:
        parts, mood = self._parts, self._mood
        verbs = pick_out(parts, "verb")
        if not verbs:
            standing = bool(pick_out(parts, "be", "stay", "make", "fill")) or speaks_of(
                tuple(parts), "has", "mutual"
            )
            if self._doubts.pick(standing, not standing, step=0.3):
                return self._invariant(parts)
        elif verbs[0][1] in _PLACING and mood != "may" and self._doubts.rather(0.9):
            return self._invariant(leave_out(parts, "verb"))
        return self._on_a_move()

    def _conditions(self, event: Deed | None) -> tuple[Formula, Formula]:
        """When the rule applies at all, and the proviso that an 'unless' or 'only if' makes."""
        setting, provisos = [], []
        for aside in self._asides:
            found = condition(self._describer, aside, event, self._past)
            need(found != TRUE)
            if aside.link == "only" and self._mood == "never":
                # 'As long as it is empty, no reds' is a plain condition.
                setting.append(found)
                continue
            if aside.link.startswith("only") or (
                aside.link in (*_PROVISOS, "before") and self._mood == "never"
            ):
                provisos.append(found)
            else:
                setting.append(negated(found) if aside.link in (*_PROVISOS, "before") else found)
        return both(*setting), both(*provisos)

    def _invariant(self, parts: Sequence[Tree]) -> str:
        never = self._mood == "never"
        need(self._mood != "may" or pick_out(parts, "only"))
        need(not self._if_able and not self._past)
        held = Stater(self._describer, "never" if never else "must").clause(parts)
        setting, proviso = self._conditions(None)
        need(self._describer.changeable(held) and "last" not in repr((held, setting, proviso)))
        broken = both(setting, held if never else negated(held))
        if proviso != TRUE:
            broken = both(broken if never else held, negated(proviso))
        need(logic.written(negated(broken)) != "no occupied")
        return f"always {logic.written(negated(broken))}"

    def _on_a_move(self) -> str:
        parts, mood, doubts = self._parts, self._mood, self._doubts
        introduced = self._describer.table.book.introduced
        restricts = bool(pick_out(parts, "only")) or any(
            a.link.startswith("only") for a in self._asides
        )
        permits = mood == "may" or (not mood and is_event(parts))
        if permits and not mood:
            # 'It is removed' says what happens, and permits nothing.
            told = pick_out(parts, "np", "verb")[-1]
            need(told[1] not in ("lift", "take") or not (told[2:] or pick_out(parts, "np", "be")))
        if not mood and not restricts:
            # Nor does 'when a red is removed, ...' lead to a limit, with no word for one.
            causes = [a.parts for a in self._asides if a.link in ("if", "after") and a.leading]
            need(
                not causes or all(v[1] in _PLACING for v in pick_out((*parts, *causes[0]), "verb"))
            )
        if permits and restricts and (len(introduced) > 1 or not is_event(parts)):
            permits = is_event(parts) and doubts.rather(0.9)
        if permits and (wholesale := self._wholesale()):
            return wholesale
        event = EventReader(self._describer, "may" if permits else "").read(parts)
        setting, proviso = self._conditions(event)
        setting = both(setting, event.where("setting"))
        asked, name = event.where("setting", but=True), event.name
        new = any(action not in (*introduced, PLACE, ANY) for action in event.actions)
        if event.invented:
            return self._invention(event, both(asked, setting, proviso))
        need(is_event(parts) or asked != TRUE or self._asides)
        if mood == "never":
            need(is_event(parts) or both(asked, setting, proviso) != TRUE)
            if proviso != TRUE:
                return _limit(name, both(setting, asked), proviso)
            need(name != ANY or both(setting, asked) != TRUE)
            return f"never {name}{clause_when(both(setting, asked))}"
        everything = both(setting, asked, proviso)
        # 'A slide must be diagonal' may bring the move in, but 'jump if you can' is only a duty.
        if new and (permits or (mood == "must" and not self._if_able)):
            need(is_event(parts))
            return f"may {name}{clause_when(everything)}"
        if proviso != TRUE:
            return _limit(name, both(setting, asked), proviso)
        if restricts:
            return self._only(event, setting)
        if mood == "may" or (not mood and permits and asked == TRUE):
            need(name != ANY and (is_event(parts) or asked != TRUE))
            if asked == TRUE or not doubts.rather(0.7):
                return f"may {name}{clause_when(everything)}"
        elif mood == "must" and (self._if_able or asked == TRUE or doubts.rather(0.7)):
            need(name != ANY or asked != TRUE)
            need(is_event(parts) or asked != TRUE)
            return f"must {name}{clause_when(everything)}"
        elif not mood and is_event(parts) and doubts.rather(0.5):
            return f"may {name}{clause_when(everything)}"
        scope, demand = event.where("theme"), event.where("theme", "setting", but=True)
        # 'You must place a red on gold' may ask for both, where 'reds must go on gold' does not.
        after_verb = [at for role, at, _ in event.asks if role == "theme"][:1] > [
            at for at, part in enumerate(parts) if part[0] == "verb"
        ][:1] and is_event(parts)
        themes = [found for role, _, found in event.asks if role == "theme" and found != TRUE]
        if demand == TRUE and themes[1:] and not after_verb:
            # 'A green needs two neighbours to be placed.'
            scope, demand = themes[0], both(*themes[1:])
        if demand == TRUE or (scope != TRUE and after_verb and doubts.rather(0.3)):
            scope, demand = TRUE, asked
        return _limit(name, both(setting, scope), demand)

    def _only(self, event: Deed, setting: Formula) -> str:
        """What 'only' stands before is demanded, and the rest says of which moves."""
        parts = self._parts
        at = parts.index(("only",))
        asks = [(role, place, found) for role, place, found in event.asks if found != TRUE]
        later = [ask for ask in asks if ask[1] > at]
        if not later:
            focus = asks[-1:]
        elif later[0][1] == at + 1 and later[0][0] in ("theme", "setting") and later[1:]:
            focus = later[:1]
        else:
            beyond = [ask for ask in later if ask[0] != "theme"]
            options = [beyond, later[:1], later] if beyond and beyond != later else [later]
            focus = self._doubts.pick(*options, step=0.4)
        demand = both(*(found for _, _, found in focus))
        if demand == TRUE and speaks_of(tuple(parts), "vacant"):
            demand = ("in", "to", "empty")
        others = both(*(found for role, place, found in asks if (role, place, found) not in focus))
        rest = [f for f in logic.conjuncts(setting) if f not in logic.conjuncts(demand)]
        return _limit(event.name, both(*rest, others), demand)

    def _invention(self, event: Deed, asked: Formula) -> str:
        name = event.actions[0]
        goals, effect = INVENTED[name]
        starts, rest = logic.split("from", both(("in", "from", "occupied"), asked))
        early = [
            f for f in logic.conjuncts(rest) if "neighbours(from)" in f or "from" not in repr(f)
        ]
        late = [f for f in logic.conjuncts(rest) if f not in early]
        goals, rest = logic.split("to", both(("in", "to", goals), *early))
        while name in self._describer.table.taken:
            name += "_"
        return (
            f"may {name}(from in {starts}, to in {goals}){clause_when(both(rest, *late))}: {effect}"
        )

    def _wholesale(self) -> str:
        """An action of the player's own that is done to many disks at once."""
        parts, describer = leave_out(self._parts, "who", "be", "pool"), self._describer
        effects, nouns = pick_out(parts, "effect", "verb"), pick_out(parts, "np")
        if (
            len(effects) != 1
            or len(parts) > 2
            or len(effects + nouns) != len(parts)
            or self._asides
        ):
            return ""
        if effects[0][0] == "effect":
            _, template, *named = effects[0]
            name = named[0] if named else "use_" + template.partition("(")[0]
            need(bool(nouns) == ("$a" in template))
            if not nouns:
                return f"may {name}: {template}"
        else:
            doing = {"lift": ("clear", "remove($a)"), "flip": ("flip_all", "turn_over($a)")}
            name, template = doing.get(effects[0][1].replace("take", "lift"), ("", ""))
            many = nouns and (nouns[0][1] == "every" or tagged(nouns[0][2], "lane", "whole"))
            if not (name and many):
                return ""
        description = without(nouns[0][2], "whole")
        inner = [f[1][2] for f in tagged(description, "at")] + [description]
        lanes = [lane[1] for d in inner for lane in tagged(d, "lane", "together")]
        if lanes:
            need(not without(description, "lane", "together", "at", "disk")[1:])
            points = lanes[0].replace("$x", "at") + " & occupied" * ("reach" not in lanes[0])
        elif tagged(description, "stack"):
            need(name == "clear")
            return "may clear(at in occupied): while at in occupied: remove(at)"
        else:
            need(is_disk(nouns[0]))
            points = describer.points(("np", "a", description), Referent("at", "at"))
        choice = "(at in occupied)" * logic.mentions(points, "at")
        return f"may {name}{choice}: {template.replace('$a', points)}"


def _limit(name: str, scope: Formula, demand: Formula) -> str:
    need(demand not in (TRUE, FALSE))
    if scope == TRUE:
        return f"{name} only when {logic.written(demand)}"
    return f"never {name}{clause_when(both(scope, negated(demand)))}"
