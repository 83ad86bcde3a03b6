"""What the table shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ruleboard.interpreter import State
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.hosting.lemma import MATCH_IN_BRIEF
from ruleboard.interpreter.lemma import Example, Table, Verdict

REQUESTS = {
    "RULE => MOVE": "Take a turn. Commas part several moves. Give the rule alone to be asked.",
    "ENGLISH": "Say a rule in your own words, and choose from what it might mean.",
    "try RULE": "Its verdict, changing nothing. With => MOVE, the board that would result.",
    "def NAME = ...": "Name a set or a condition. That costs no turn.",
    "hint": "A turn that would be accepted.",
    "rules": "The rules so far.",
    "words [GROUP]": "What a rule can say: rules, actions, conditions, sets, effects, past.",
    "conditions": "The conditions already introduced, which are free to build on.",
    "show [SET]": "The board, with a set such as 'gold & empty' lit up.",
    "examples [RULE]": "The legal examples of a rule; with no rule, the legal turns.",
    "why MOVE": "The rules that permit or forbid a move.",
    "allow": "Vote to allow the turn just left to the table's vote.",
    "challenge": "Vote to strike out the rule just accepted, for its author to reword.",
    "house WORDS": "Vote for a rule that nothing checks. With => MOVE it is your turn.",
    "undo": "Take back the last turn, by agreement.",
    "give up": "Leave the game to the others.",
    "adjourn": "End the game: all who are still in win.",
    "save [FILE]": "Keep the table in another file. It is saved after every turn anyway.",
    "export FILE": "Write the rules as a .game file that plays on from here.",
    "quit": "Leave, to resume later.",
}
_STYLES = {"accepted": "bold green", "refused": "bold red", "undecided": "bold yellow"}
_LISTED = 60


def board(state: State, highlight: Iterable[str] = ()) -> None:
    console.draw(state, highlight=highlight, board_only=True)


def position(table: Table) -> None:
    """The board, with the last move's points lit, and what is left in the pool."""
    state = table.state
    console.say()
    board(state, state.move.points if state.move else ())
    used = Counter(piece.kind for stack in state.board.values() for piece in stack)
    kinds = state.game.core.pieces.kinds
    pool = [f"{kind.supply - used[kind.name]} {kind.name}" for kind in kinds if kind.supply]
    notes = [f"Pool: {', '.join(pool)}."] if pool else []
    if len(table.playing) < len(table.players):
        notes.append(f"Still in: {', '.join(table.playing) or 'nobody'}.")
    console.say(" ".join(notes), "dim")


def welcome(table: Table) -> None:
    seats = [
        f"{name} ({table.strengths[name]}{' computer' * ('computer' not in name)})"
        if name in table.computers and name != table.strengths[name]
        else name
        for name in table.players
    ]
    console.say(f"{table.state.game.title}{' match' * table.match}: {', '.join(seats)}", "bold")
    if table.rules:
        rules(table)
    else:
        console.say_wrapped(
            "There are no rules yet. On your turn, invent one and show a move that is an example "
            "of it. Rules stay, and none may contradict another. Whoever cannot go on is out."
        )
    if table.match and not table.outcome:
        console.say_wrapped(MATCH_IN_BRIEF)


def first_steps(table: Table) -> None:
    """Rules that can be typed as they stand, made from this table's own equipment."""
    core = table.state.game.core
    regions = [name for name in core.regions if len(table.points(name)) > 1]
    colours = [kind.name for kind in core.pieces.kinds]
    rules = [f"You may place a {colours[0]} disk anywhere."]
    rules += [f"Disks can only go on the {name.replace('_', ' ')}." for name in regions[-1:]]
    rules += [f"Nothing may be placed next to a {colours[-1]} disk."]
    if not table.rules:
        console.say("Say a rule in your own words, or press Tab to build one. For instance:")
        for rule in rules:
            console.say(f"  {rule}", "cyan")
    console.say("'hint' suggests a turn, 'words' lists what rules can say, 'help' has the rest.")


def help_(meta_rules: Mapping[str, Sequence[str]]) -> None:
    for heading, sentences in meta_rules.items():
        console.say(heading, "bold")
        for number, text in enumerate(sentences, 1):
            console.say_wrapped(f"{number}. {text}" if sentences[1:] else text, "  ")
    console.say("\nAt the prompt (Tab completes, and the arrows recall earlier lines)", "bold")
    console.say_table((f"  {form}", meaning) for form, meaning in REQUESTS.items())


def verdict(found: Verdict) -> None:
    head, *rest = found.message.split("\n")
    console.say(head, _STYLES[found.verdict])
    for line in rest:
        if line.startswith(" "):
            console.say(line)
        else:
            console.say_wrapped(line, style="dim" if line.startswith("Meta-rule") else "")
    if witness := found.witness:
        console.say("\nA position that shows it:")
        chosen = witness.move.points if witness.move else ()
        board(witness.state, (*chosen, *witness.points))


def rules(table: Table) -> None:
    if not table.rules and not table.definitions:
        console.say("There are no rules yet.")
    for rule in table.rules:
        notes = [rule.author, *["dormant"] * rule.dormant, *["house rule"] * rule.house]
        notes += [f"{rule.vote}, allowed by vote"] if rule.vote and not rule.house else []
        console.say(f"{rule.number:>3}. {rule.text}  ({'; '.join(notes)})")
        if not rule.house:
            console.say_wrapped(rule.reading, "     ", "dim")
    for text in table.definitions:
        console.say(f"     {text}")


def words(table: Table, group: str = "") -> None:
    groups = table.vocabulary()
    if group and group not in groups:
        console.say(f"The groups are {', '.join(groups)}.")
    for name, entries in groups.items():
        if group in ("", name):
            console.say(name.capitalize(), "bold")
            console.say_table((f"  {word}", meaning) for word, meaning in entries.items())


def conditions(table: Table) -> None:
    console.say("Already introduced:" if table.conditions else "None has been introduced yet.")
    for text in table.conditions:
        console.say(f"  {text}")
    console.say("A rule may bring in one more. Testing a disk's colour is always free.", "dim")


def examples(table: Table, found: Sequence[Example], most: int = _LISTED) -> None:
    """Lights up where the examples end, and lists an even spread of them."""
    if not found:
        console.say("No legal turn was found that would do.")
        return
    board(table.state, {point for example in found for point in example.points[-1:]})
    shown = [found[at * len(found) // most] for at in range(most)] if found[most:] else found
    console.say("Some of the legal examples:" if found[most:] else "The legal examples:")
    console.say_list(map(str, shown))
