"""What is told of a game, by default and in a file's own words."""

import os
import re
from collections import defaultdict
from random import Random

import pytest
from playing import bundled
from secret_games import every_state, secret_game

from ruleboard.dsl.files import bundled_path
from ruleboard.dsl.format import formatted
from ruleboard.dsl.lineage import flattened
from ruleboard.interpreter import GameFileError, IllegalMoveError, load, loads
from ruleboard.interpreter.hosting.game import GUEST, HostedGame
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.narration import Story, endings

HOPS = """
game Hops
use actions: step, jump
board: grid 5 x 1
players white, black
piece disk
var score per player: 0..9
setup: put(white disk, a1); put(black disk, {b1, e1})
rule walk: may step when from in mine
rule leap: may jump when from in mine and over in theirs
"A jumped disk is taken. It scores one."
rule capture: after jump: remove(over); score[mover] += 1
rule onward: never step when to.x < from.x and mover is white
rule again: after jump: then may step(from: to)
"Whoever steps next to an enemy is out."
rule blunder: after step when some neighbours(to) & theirs: lose
"""


def table(game, *moves):
    state = game.start()
    for move in moves:
        state = state.play(move)
    return HostedGame(state, dict.fromkeys(game.players, PERSON))


def told(hosted, looking=None):
    return [" ".join(one.sentences) for one in hosted.story(hosted.people, looking)]


def test_the_engine_s_account_names_what_moved_what_was_taken_and_the_rule():
    hosted = table(loads(HOPS), "jump a1 c1")
    [move] = hosted.story(hosted.people)
    assert move.sentences == (
        "White moved a disk from a1 to c1.",
        'Black\'s disk on b1 was taken, by the rule "A jumped disk is taken".',
        "The score is now 1 for White.",
    )
    assert (move.changed, move.automatic) == (("a1", "b1", "c1"), ("b1",))
    asking = hosted.question(hosted.people)
    assert asking.text == "White may now step (from c1), or stop." and asking.optional
    assert asking.options == {"step": "Step", "stop": "Do not step"}
    assert hosted.question(["black"]).options == {}


def test_a_result_names_who_went_out_and_is_a_loss_for_them():
    hosted = table(loads(HOPS), "jump a1 c1", "step c1 d1")
    ending = hosted.ending(["white"])
    assert (ending.headline, ending.verdict) == ("Black wins.", "loss")
    assert ending.sentences[0].startswith('White is out, by the rule "Whoever steps')
    assert hosted.ending(["black"]).verdict == "win"
    assert hosted.ending(hosted.people).verdict is hosted.ending([]).verdict is None


def test_the_pieces_that_decided_a_game_are_found_with_no_words():
    hosted = table(bundled("tic_tac_toe"), "a1", "b1", "a3", "a2", "c3", "b3", "b2")
    assert hosted.ending([]).points == ("a1", "b2", "c3")


WORDS = r"""
say after jump: "{mover} leapt over {over} \{twice\}"
say after capture: "{count(changed)} disk(s) fell, of {was(count(disk))} disk(s)."
say asking step:
    if from is none: "Step."
    else: "Go on from {from}?"
say offering step: "Go on"
say declining step: "Rest on {from}"
say after declining step: "{mover} rested."
say refusing onward: "You cannot go back to {to}, a {8}."
say ending blunder:
    let near = neighbours(to) & theirs
    for each p in near: "{mover} came too near {p}."
    mark near
"""


def test_a_file_gives_words_for_an_event_a_prompt_stop_a_refusal_and_the_result():
    game = loads(HOPS + WORDS)
    hosted = table(game, "jump a1 c1")
    assert told(hosted) == ["White leapt over b1 {twice} 1 disk fell, of 3 disks."]
    asking = hosted.question(["white"])
    assert (asking.text, asking.options) == (
        "Go on from c1?",
        {"step": "Go on", "stop": "Rest on c1"},
    )
    with pytest.raises(IllegalMoveError, match="you cannot go back to b1, an 8"):
        hosted.play(["white"], "step c1 b1")
    hosted.play(["white"], "stop")
    assert told(hosted)[-1] == "White rested." and hosted.question(["black"]).text == "Step."
    ending = table(game, "jump a1 c1", "step c1 d1").ending([])
    assert (ending.sentences, ending.points) == (("White came too near e1.",), ("e1",))
    assert formatted(HOPS + WORDS).endswith(WORDS)


@pytest.mark.parametrize(
    ("line", "message", "at"),
    [
        ('say after jmup: "Hop."', "no action or rule is called 'jmup'", "jmup"),
        ('say jump: "Hop."', "does not tell when to say it", "jump"),
        ('say after jump: "To {too}."', "too", "too"),
        ('say after jump: "To {to."', "never closed", "{"),
        ('say after jump: "To to}."', "closes nothing", "}"),
        ('say after jump: "{last step.to}"', "can recall only", "last step.to"),
        ('say after jump: "{turns since step}"', "can recall only", "turns since step"),
        ('say after jump: "{times position}"', "can recall only", "times position"),
        ('say moving disc_: "Hop."', "no kind of piece is called", "disc_"),
        ('say after jump: "A."\nsay after jump: "B."', "already words", 'say after jump: "B."'),
    ],
)
def test_a_mistake_in_words_is_placed(line, message, at):
    with pytest.raises(GameFileError, match=message) as caught:
        loads(f"{HOPS}{line}\n")
    assert caught.value.diagnostics[0].span.text.strip() == at


def test_say_is_still_a_name():
    game = loads(HOPS + "action say(at in mine)\nmay say\nsay only when turns > 0\n")
    assert "say e1" in map(str, game.start().play("jump a1 c1").play("stop").moves)


def test_a_variant_keeps_only_those_of_its_parent_s_words_that_still_fit():
    variant = """game Quiet extends hops
drop blunder, onward
replace capture: after jump: score[mover] += 2
say after jump: "Hop."
"""
    game = loads(variant, files={"hops.game": HOPS + WORDS})
    for one in (game, loads(flattened(game.rulebook))):
        assert told(table(one, "jump a1 c1", "stop")) == [
            "Hop. The score is now 2 for White.",
            "White rested.",
        ]


def test_costly_or_hostile_words_stay_short_and_plain():
    loop = "for each a in board, b in board, c in board, d in board, e in board:"
    text = HOPS.replace("5 x 1", "19 x 19")
    text += f'say after jump:\n    "\x1b[2J"\n    {loop} "{{a}} {{b}} {{c}} {{d}} {{e}}."\n'
    [words] = told(table(loads(text), "jump a1 c1"))
    assert "\x1b" not in words and "A1 a1 a1 a1 b1." in words and len(words) < 30_000


@pytest.mark.parametrize("name", ["alquerques", "goofspiel", "oware", "pony_express"])
def test_a_bundled_game_plays_the_same_without_its_words(name):
    bare = re.sub(r"(?m)^say .*\n(?:    .*\n)*", "", bundled_path(name).read_text("utf-8"))
    without = loads(bare.split("\nexample ")[0])
    assert without._fingerprint == bundled(name)._fingerprint


def test_pony_express_tells_a_gallop_and_breaks_the_payout_down():
    position = """
put(horse1, s7); put(card(5, red), cards[horse1]); rider[horse1] = third
put(horse2, t6); put(card(8, red), cards[horse2]); rider[horse2] = first; place[horse2] = 1
put(horse3, t5); put(card(4, red), cards[horse3]); rider[horse3] = second; place[horse3] = 2
bets[fourth, horse2] = 5; bets[second, horse3] = 3; bets[third, horse1] = 4
for each p in players - third: has_reroll[p] = no
start race
"""
    hosted = table(load("pony_express", position=position), "ride card:5:red", "roll 6")
    asking = hosted.question(["third"])
    assert asking.text.startswith("Horse 1 rolled 6 against a 5")
    assert asking.text.endswith("Use your one reroll?")
    for move in ("reroll", "roll 2", "stop"):
        hosted.state = hosted.state.play(move)
    assert told(hosted)[-2:] == [
        "Horse 1 rolled 2 against a 5: a good roll.",
        "Third did not strain. Horse 1 galloped 1 space, to space 19. "
        "Horse 1 has reached the town, and comes third.",
    ]
    # Horse 3 is at 12 - 4 / 4 = 11 to 1, and pays half of 3 x 11, rounded down.
    breakdown = "Second takes 36: 16 from a stake of 3 on horse 3, 20 for riding horse 3."
    assert breakdown in hosted.ending(["third"]).sentences


def test_a_deal_is_summed_up_and_names_only_the_listener_s_cards():
    game = bundled("pony_express")
    hosted = HostedGame(game.start(), dict.fromkeys(game.players, GUEST), seed=1)
    while hosted.waiting:
        hosted.advance()
        hosted.story(["second"])
    [deal] = hosted.story(["second"])
    assert (deal.start, deal.end) == (0, 32) and deal.sentences[0].startswith("32 cards were dealt")
    assert len(deal.sentences) == 2 and deal.sentences[1].endswith("went to Second's hand.")
    assert len(hosted.story([])[0].sentences) == 1


def test_lava_announces_and_marks_its_auto_moves():
    hosted = table(bundled("lava"), "0,0 f", "1,0 v", "2,0 s", "0,1 p")
    last = hosted.story([])[-1]
    assert last.automatic == ("1,1", "2,1")
    assert [words.startswith("Auto move") for words in last.sentences] == [False, True, True]


def test_djambi_tells_a_kill_what_is_to_be_laid_and_an_extra_turn():
    position = """
put(red chief, a1); put(red military, a3); put(blue military, a4); put(blue chief, i1)
put(yellow chief, e5); green loses
"""
    hosted = table(load("djambi", position=position), "march a3 a4")
    assert hosted.question(["red"]).text.startswith("Set the corpse down")
    hosted.play(["red"], "lay c3")
    assert told(hosted) == [
        "Red's military moved from a3 to a4. It killed Blue's military.",
        "Red laid the corpse on c3. Yellow is in power, and has an extra turn.",
    ]


def test_the_story_is_the_same_however_often_it_was_asked_for():
    game, rng = bundled("pony_express"), Random(3)
    hosted = HostedGame(game.start(), dict.fromkeys(game.players, PERSON))
    for _ in range(150):
        state = hosted.state
        back = state.previous and rng.random() < 0.2
        hosted.state = state.previous if back else state.play(rng.choice(state.moves))
        hosted.story(["first"])
    assert hosted.story(["first"]) == HostedGame(hosted.state, hosted.seats).story(["first"])


def test_moves_made_at_once_are_told_together_and_the_result_cites_their_rule():
    text = """game Hands
players ann, bob
var code: 0..3 seen by nobody
follow-up show_hand(n in 1..2)
"Two fingers lose."
rule greedy: after show_hand when n == 2: code = 3; reveal(code); code = 0; lose
play: repeat: players at once: show_hand
"""
    hosted = table(loads(text), "show_hand 2", "show_hand 1")
    assert told(hosted, "bob") == [
        "Ann chose in secret.",
        "Ann chose to show hand: 2. Bob chose to show hand: 1. The code was 3.",
    ]
    assert hosted.state.outcome.rule == "greedy"
    assert hosted.ending([]).sentences == ('Ann is out, by the rule "Two fingers lose".',)


def test_entries_that_stay_revealed_can_be_summed_and_are_not_told_as_past():
    game = loads(
        "game T\nplayers ann, bob\nvar held per player: 0..2 seen by owner\n"
        "follow-up pick(n in 1..2): held[mover] = n\n"
        "play:\n    players at once: pick\n    reveal(held)\n    bob wins\n"
        'say after pick: "So far {sum(held[p] for p in players)}."\n'
        'say ending play: "That makes {sum(held[p] for p in players)}."'
    )
    hosted = table(game, "pick 1", "pick 2")
    assert "That makes 3." in hosted.ending(["ann"]).sentences
    assert " was " not in " ".join(told(hosted, "ann"))
    seen = game.start().play("pick 1").observe("bob")
    assert "So far" not in " ".join(Story().up_to(seen)[0].sentences)


PRYING = """
var luck: 0..1 seen by nobody
rule lucky: after guess or wait or note when code[opponent] == 1: put(card(3), open)
rule unlucky: after guess or wait or note when code[opponent] != 1: put(card(3), open)
rule idle: after guess when last say.word == 1: luck = 1
say after lucky or idle: "Lucky."
say after deal or lay or burn or expose:
    "It was {one}."
    for each c in hand[ann]: "Ann has {c}."
say after forge or note or guess or bid or peek or flip or push or tell or say:
    for each p in players: "{p} has {code[p]}, and had {was(code[p])}."
    for each p in {a1, b1}:
        "{p} is worth {p.value}."
        if was(p in occupied): "{p} was taken."
    "The word is {last say.word}."
    mark {p in board where p.value == 1}
say moving card: "{piece} went from {from} to {to}."
say changing code or score: "{player} now has {code[player]}."
say asking guess: "Try {code[opponent]} or {hand[opponent].value}."
say ending play: "The deck has {top(deck)}, and the code was {code[ann]}."
"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", "5"))))
def test_words_that_pry_tell_a_player_nothing_beyond_their_view(seed):
    game, groups = loads(secret_game(seed) + PRYING), defaultdict(list)
    seats, rng = dict.fromkeys(game.players, GUEST), Random(seed)
    for state in every_state(game.start()):
        for player in game.players:
            groups[state.view(player)].append(state)
    alike = [(view.player, states) for view, states in groups.items() if len(states) > 1]
    assert alike
    for player, states in rng.sample(alike, min(25, len(alike))):
        tables = [HostedGame(state, seats) for state in rng.sample(states, 2)]
        one, other = ((t.story([player]), t.question([player]), t.ending([player])) for t in tables)
        assert one == other


def test_the_prover_is_not_put_off_by_words():
    from ruleboard.interpreter.prover.encoding.known import decline_unknown

    core = loads(HOPS + WORDS).core
    assert core.sayings and decline_unknown(core, ()) is None


@pytest.mark.parametrize(
    ("attributes", "card", "words"),
    [
        ("rank", "card(queen)", "a queen"),
        ("rank, suit", "card(ace, hearts)", "an ace of hearts"),
        ("value: 1..9, suit", "card(8, clubs)", "an 8 of clubs"),
        ("value: 1..9", "card(8)", "an 8 card"),
    ],
)
def test_a_card_goes_by_its_rank_and_suit(attributes, card, words):
    game = loads(
        "game T\nboard: grid 2 x 1\nplayers ann\nenum rank: ace, queen\nenum suit: hearts, clubs\n"
        f"piece card unowned with {attributes}\nmay lay(to in empty): put({card}, to)"
    )
    assert told(table(game, "lay a1")) == [f"Ann placed {words} on a1."]


def test_an_article_fits_the_value_after_it():
    game = loads(
        "game T\nplayers ann\nmay call(n in 1..18): draw\n"
        'say after call: "A {n}, an {n - 9} and a {n - 3} in row A {n}."'
    )
    assert told(table(game, "call 11")) == ["An 11, a 2 and an 8 in row A 11."]


def test_a_secret_roll_and_an_ending_by_the_play_block_are_plain_sentences():
    game = loads(
        "game T\nplayers ann, bob\nvar coin: 1..2 seen by ann\npayoff pennies: 0..1\n"
        "follow-up toss(side in 1..2): coin = side\n"
        "play:\n    chance: toss\n    pennies[bob] = 1\n    bob wins"
    )
    seen = game.start().play("toss 2").observe("bob")
    assert Story().up_to(seen)[0].sentences[0] == "The toss was made in secret."
    assert endings.ending(seen).sentences == (
        "The game has run its course.",
        "The payoff is 0 for Ann and 1 for Bob.",
    )


def test_a_shape_is_called_by_its_capital_with_or_without_its_points():
    game = loads(
        "game Tiles\nboard: grid 2 x 1\nplayers ann\nshapes:\n    | i i |\npiece tile\n"
        "may lay(place in placings(shapes)): put(tile, place)\ndraw when stuck\n"
        'say after lay: "It is a {place.shape}: {place}."'
    )
    assert told(table(game, "a1 b1")) == ["It is an I: I on a1 and b1."]


def test_a_piece_that_is_removed_and_put_elsewhere_has_moved():
    game = loads(
        "game Hop\nboard: grid 2 x 1\nplayers white, black\npiece man\ndraw when stuck\n"
        "setup: put(white man, a1); put(black man, b1)\n"
        "may hit(from in mine, to in theirs): remove(from); remove(to); put(man, to)"
    )
    said = told(table(game, "a1 b1"))[0]
    assert "moved a man from a1 to b1 and took Black's man on b1" in said
