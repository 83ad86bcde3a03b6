"""What a release said of the files that it wrote, as plain data.

It uses only public names of the first release, so that any release can run it. Frozen answers
depend on every line: add a function, and never change one.
"""

import hashlib
import json
import re

from ruleboard.interpreter import Record, load
from ruleboard.interpreter.lemma import Table


def _labels(places):
    return {at: " ".join(p.label if p else "?" for p in held) for at, held in places.items()}


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _position(state):
    return [state.turn, state.mover, _labels(state.board), _labels(state.piles)]


def _last(state):
    over = state.outcome
    return {
        "turn": state.turn,
        "mover": state.mover,
        "position": _digest(_position(state)),
        "moves": None if state.stuck else _digest([str(move) for move in state.moves]),
        "outcome": over and [list(over.winners), over.rule, dict(over.scores)],
    }


def of_game(path):
    text = Record(load(path).start()).text
    return {"fingerprint": re.search("^fingerprint: (.*)", text, re.M)[1]}


def of_record(path):
    record = Record.load(path)
    end = state = record.state
    earlier = []
    while state := state.previous:
        earlier.append(_position(state))
    views = [end.view(player) for player in end.game.players]
    seen = [[_position(view), [str(move) for move in view.history]] for view in views]
    found = _last(end) | {"earlier": _digest(earlier), "views": _digest(seen)}
    found |= {"players": dict(record.players), "warnings": len(record.warnings)}
    payoffs = getattr(end.outcome, "payoffs", {})
    return found | {"payoffs": dict(payoffs), "offers": list(getattr(record, "offers", ()))}


def of_log(path):
    table = Table.from_text(path.read_text("utf-8"))
    rules = [[r.number, r.text, r.author, r.example, r.dormant, r.vote] for r in table.rules]
    found = _last(table.state) | {"rules": _digest(rules), "warnings": len(table.warnings)}
    found |= {"playing": list(table.playing), "computers": sorted(table.computers)}
    found["winners"] = table.outcome and list(table.outcome.winners)
    if hasattr(table, "match"):
        found["terms"] = [table.match, table.clock, dict(table.strengths)]
    return found


def said_of(path):
    """Whatever is empty is left out, apart from the count of warnings."""
    found = {".game": of_game, ".record": of_record, ".lemma": of_log}[path.suffix](path)
    return {key: value for key, value in found.items() if value or key == "warnings"}
