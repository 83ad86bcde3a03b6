"""`ruleboard play` with its input piped."""

import os
import re
import shlex
from pathlib import Path

import pytest

from ruleboard.interpreter import Record

CARDS = Path(__file__).parents[1] / "drawing/games/cards.game"
PEOPLE = ("--seats", "person")


def saved(ran):
    """The record that the closing message points to."""
    return Record.load(shlex.split(re.search(r"Saved\. To .*?: (.*)", ran.out)[1])[-1])


def history(record):
    return [str(move) for move in record.state.history]


def test_two_people_play_to_the_end(cli):
    ran = cli("play", "tic_tac_toe", *PEOPLE, typed="a1\nb1\nA2\r\n\nb2\na3")
    assert ran.status == 0
    assert "Game over: cross wins" in ran.out
    assert saved(ran).state.outcome.winners == ("cross",)


def test_a_bad_move_changes_nothing(cli):
    ran = cli("play", "alquerques", *PEOPLE, typed="b2-c3\nb3-b2\nhlep\nundo now\n")
    assert "Jumping is compulsory" in ran.err
    assert "did you mean 'help'?" in ran.err
    assert history(saved(ran)) == ["step b2 c3"]


def test_the_end_of_input_saves_a_game_that_resumes_with_its_seats(cli, home):
    first = cli("play", "alquerques", "--seats", "person,random", typed="b2-c3\n")
    (path,) = (home / "state").rglob("*.record")
    assert str(path) in first.out
    second = cli("play", path, typed="history\n")
    assert "black (random)" in second.out
    assert "2. black: jump d4 b2" in second.out


def test_leaving_before_any_move_leaves_no_file(cli, home):
    assert cli("play", "alquerques", typed="quit\n").status == 0
    assert not list(home.rglob("*.record"))


def test_a_game_is_saved_elsewhere_when_its_folder_cannot_be_made(cli, home):
    (home / "state").write_text("in the way")
    assert history(saved(cli("play", "alquerques", *PEOPLE, typed="b2-c3\n"))) == ["step b2 c3"]


def test_a_named_file_is_kept_up_to_date(cli, home):
    cli("play", "alquerques", *PEOPLE, typed="b2-c3\nsave my game.record\nd4xb2\n")
    assert history(Record.load(home / "my game.record")) == ["step b2 c3", "jump d4 b2"]


def test_saving_destroys_nothing(cli, home):
    (home / "notes.txt").write_text("precious")
    ran = cli("play", "alquerques", *PEOPLE, "--save", "g.record", typed="b2-c3\nsave notes.txt\n")
    assert "already exists and holds" in ran.err
    assert (home / "notes.txt").read_text() == "precious"
    cli("play", "alquerques", *PEOPLE, "--save", "g.record", typed="c2-c3\n")
    assert history(Record.load(home / "g.record")) == ["step c2 c3"]
    assert history(Record.load(home / "g.record~")) == ["step b2 c3"]


def test_undo_takes_back_the_computers_reply_too(cli):
    ran = cli("play", "alquerques", "--seats", "person,random", typed="undo\nb2-c3\nundo\nc2-c3\n")
    assert "no move to take back" in ran.err
    assert "Took back: step b2 c3, jump d4 b2" in ran.out
    assert history(saved(ran))[0] == "step c2 c3"


def test_undo_does_not_use_what_a_reply_gave_away(cli):
    ran = cli("play", CARDS, "--seats", "person,random", typed="discard card:1:blue\nundo\n")
    assert "secret" in ran.err
    assert history(saved(ran)) == ["discard card:1:blue", "discard card:3:blue"]


def test_undo_does_not_roll_again(cli, home):
    (home / "dice.game").write_text(
        "game Dice extends alquerques\nvar die: 1..6\n"
        "follow-up roll(pips in 1..6): die = pips\nrule luck: after step: then roll by chance\n"
    )
    ran = cli("play", "dice.game", *PEOPLE, typed="b2-c3\nundo\n")
    assert "chance has moved" in ran.err
    assert [move.split()[0] for move in history(saved(ran))] == ["step", "roll"]


def test_a_hand_is_drawn_only_after_its_owner_is_called(cli):
    ran = cli("play", CARDS, *PEOPLE, typed="\ndiscard card:2:blue\n\nhistory\nwhy\n")
    opening, ann, bob = ran.out.split("Pass the keyboard to ")
    assert ann.startswith("ann")
    assert not re.search(r"\d[rb]\b", opening)
    assert "1b 2b" in ann
    assert "3b" not in ann
    assert "3b" in bob
    assert not re.search(r"1b|\dr\b", bob)
    assert not re.search(r"card:\d:red", ran.out)


def test_a_seed_repeats_a_game_with_chance_in_it(cli):
    def game(seed):
        return cli("play", CARDS, "--seats", "random", "--seed", seed).out

    assert game(1) == game(1)
    assert len({game(seed) for seed in range(6)}) > 1


def test_a_game_that_is_all_in_its_play_block_is_played(cli, home):
    (home / "guess.game").write_text(
        "game Guess\nplayers ann, bob\npiece card\nvar said: 0..2\n"
        "follow-up call(n in 1..2): said = n\n"
        "play:\n    ann: call\n    if said == 2: ann wins\n    bob wins\n"
    )
    assert "Game over: ann wins" in cli("play", "guess.game", *PEOPLE, typed="call 2\n").out


def test_a_finished_game_of_another_program_is_shown_and_not_saved_again(cli, home):
    (home / "a.txt").write_text("a1 b1 a2 b2 a3\n")
    ran = cli("play", "a.txt", "--game", "tic_tac_toe")
    assert "--at N plays on" in ran.out and "Saved" not in ran.out
    ran = cli("play", "a.txt", "--game", "tic_tac_toe", "--at", 4, *PEOPLE, typed="c3\n")
    assert history(saved(ran))[3:] == ["place b2", "place c3"]


@pytest.mark.parametrize("command", ["play", "show", "replay"])
def test_a_lemma_log_is_sent_to_its_own_command(cli, command):
    cli("lemma", "--json", "--save", "t.lemma")
    assert cli(command, "t.lemma").err.endswith("To open it: ruleboard lemma t.lemma\n")


def test_a_sound_lemma_rule_with_no_example_is_told_why(cli):
    said = cli("lemma", "--players", "a,b", typed="may jump\n").out
    assert "until a rule says how disks may be placed" in said and "example>" not in said


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="a pipe has no name here")
def test_a_record_is_read_from_a_pipe(cli):
    reading, writing = os.pipe()
    os.write(writing, b"ruleboard record 1\ngame: tic_tac_toe\nmoves:\n    place a1\n")
    os.close(writing)
    ran = cli("replay", f"/dev/fd/{reading}", "--json")
    os.close(reading)
    assert ran.json["history"] == ["place a1"]


def test_the_computer_takes_a_win_and_hints_at_one(cli, home):
    typed = "a1\nb1\na2\nb2\nhint\n"
    ran = cli("play", "tic_tac_toe", *PEOPLE, "--backend", "python", "--save", "g", typed=typed)
    assert ran.out.split("> hint\n")[1].startswith("The computer would choose to place: a3.\n")
    ran = cli("play", "g", "--seats", "cross=medium", "--backend", "python")
    assert "Game over: cross wins" in ran.out
    assert "computer players" not in ran.out


def test_the_key_says_whose_the_hidden_pieces_are(cli):
    ran = cli("play", "lattaque", "--seats", "person,random", typed="stop\n")
    assert "b blue" in ran.out and "? hidden piece" in ran.out


def test_the_other_words_answer(cli):
    ran = cli("play", "alquerques", *PEOPLE, typed="help\nmoves d3\nwhy d3-c3\nrules\npieces\n")
    assert not ran.err
    for part in ("undo", "[w]", "1 legal move:", "Permitted by: A disk", "Jumping is compulsory"):
        assert part in ran.out


def test_a_position_is_saved_as_an_example_that_passes(cli, home):
    typed = "b2-c3\nexample\nd4xb2\nexample\n"
    assert not cli("play", "alquerques", "-huffing", *PEOPLE, typed=typed).err
    text = (home / "alquerques_examples.game").read_text()
    assert "set jumps = huffing" in text
    assert "given:" in text
    assert cli("test", "alquerques_examples.game", "--json").json["passed"] == 2


def test_an_example_joins_the_games_own_file_and_no_other_games(cli, home):
    mine = "game Mine extends tic_tac_toe  # keep this\n"
    (home / "mine.game").write_text(mine)
    (home / "other.game").write_text("game Other extends alquerques\n")
    ran = cli("play", "mine.game", *PEOPLE, typed="b2\nexample\nexample other.game\n")
    assert (home / "mine.game").read_text().startswith(mine)
    assert cli("test", "mine.game", "--json").json["passed"] == 1
    assert "other.game is unchanged" in ran.err
    assert (home / "other.game").read_text() == "game Other extends alquerques\n"


def test_a_gap_in_the_rules_ends_play_with_a_saved_game(cli, home):
    (home / "bad.game").write_text("game Bad extends alquerques\ndrop blocked\n")
    (home / "end.txt").write_text("put(white disk, {a2, b2, c1, a3, c3, b1})\nput(black disk, a1)\n"
                                  "put(white disk, e5)\n")  # fmt: skip
    ran = cli("play", "bad.game", "--position", "end.txt", *PEOPLE, typed="e5-e4\n")
    assert ran.status == 1
    assert "black has no legal move" in ran.err
    assert history(saved(ran)) == ["step e5 e4"]


def test_a_move_made_at_once_is_told_only_when_all_have_chosen(cli):
    ran = cli("play", "goofspiel", "--seats", "random,person", typed="bid 5\n")
    unseen, shown = ran.out.index("spades: bid ?"), ran.out.index("Spades bid ")
    assert unseen < ran.out.index("clubs> ") < shown and "Clubs bid 5." in ran.out
