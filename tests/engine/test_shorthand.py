"""Moves as people write them. Whole games beside other programs are in tests/exchange."""

import pytest
from playing import bundled, small

from ruleboard.dsl.lower import lower_example
from ruleboard.interpreter import (
    AmbiguousMoveError,
    IllegalMoveError,
    MoveError,
    Record,
    RecordError,
    UnreadableMoveError,
    load,
    loads,
)
from ruleboard.interpreter.engine import run_example
from ruleboard.interpreter.engine.sequences import play_line, play_next

SHORT_JUMP = "put(black man, 1)\nput(white man, {6, 15, 29})"
KINGS = "put(white king, e1); put(black king, e8)\n"


def after(game, line=None, position=None):
    state = (load(game, position=position) if position else bundled(game)).start()
    return play_line(state, line) if line else state


def history(state):
    return [str(move) for move in state.history]


@pytest.mark.parametrize(
    ("game", "before", "texts", "move"),
    [
        ("chess", "", "Nf3,g1f3,Ng1-f3,Ngf3,N1f3,nf3,NF3,♘f3,1. Nf3!?,Nf3 {ok},G1F3", "go g1 f3"),
        ("chess", "", "e4,E4,Pe4,e2e4,1.e4,e4 $1,e2 to e4", "push e2 e4"),
        ("chess", "e4 d5", "exd5,ed5,xd5,e4xd5,e:d5,2. exd5+", "push e4 d5"),
        ("chess", "e4 a6 e5 d5", "exd6,exd6 e.p.,exd6ep", "en_passant e5 d6"),
        ("chess", "e4 e5 Nf3 Nf6 Bc4 Bc5", "O-O,0-0,o-o,O–O+,e1g1,Kg1", "castle e1 g1"),
        ("chess", "d4 e6 a3 Bb4+ c3 Bxc3+", "bxc3,bc3", "push b2 c3"),
        ("almost_chess", "", "Cc3,Cd1c3", "go d1 c3"),
        ("nightrider_chess", "", "Nxe7", "go b1 e7"),
        ("connect_four", "", "4,d,D,1. 4,d1", "drop d1"),
        ("connect_four", "4453", "4,d", "drop d3"),
        ("english_draughts", "", "9-14!,09-14,1. 9-14,9-14 # a note,9-14 (best)", "step 9 14"),
        ("alquerques", "", "step b2 to c3,from b2 to c3,b2c3,b2->c3,b2 → c3", "step b2 c3"),
        ("go", "", "pass,--", "pass"),
    ],
)
def test_a_move_has_many_spellings(game, before, texts, move):
    state = after(game, before)
    assert {text: str(state.play(text).move) for text in texts.split(",")} == dict.fromkeys(
        texts.split(","), move
    )


def test_promotion():
    state = after("chess", position=KINGS + "put(white pawn, b7)")
    for text in ("b8=Q+", "b8Q", "b7b8q", "b8(Q)", "b7-b8=Q"):
        assert str(state.play(text).move) == "promote b7 b8 queen"
    with pytest.raises(AmbiguousMoveError) as caught:
        state.play("b8")
    assert len(caught.value.candidates) == 4


def test_two_pieces_that_could_make_the_move_are_listed():
    state = after("chess", "d4 d5 Nf3 Nf6")
    with pytest.raises(AmbiguousMoveError) as caught:
        state.play("Nd2")
    assert set(caught.value.candidates) == {"go b1 d2", "go f3 d2"}


@pytest.mark.parametrize(
    ("game", "line", "says"),
    [
        ("chess", "e4 f5 Qh5 a6", "'a6' is illegal.*check"),
        ("chess", "e4 d5 d5", "'d5' is illegal"),
        ("chess", "O-O", "'O-O' is illegal"),
        ("chess", "Nce4", "no knight in column c"),
        ("chess", "e3e5", "'e3e5' is illegal"),
        ("connect_four", "4444444", "move 7 of those run together"),
        ("connect_four", "8", "numbered from 1 to 7"),
        ("reversi", "f5d6a1", "'a1' is illegal.*trap"),
        ("english_draughts", "11-15 24-21", "'24-21' is illegal"),
    ],
)
def test_a_refusal_names_the_move_and_its_cause(game, line, says):
    with pytest.raises(IllegalMoveError, match=says):
        after(game, line)


@pytest.mark.parametrize("text", ["1x19", "1-19", "jump 1 19", "1 x 19!"])
def test_a_chain_by_its_ends(text):
    state = after("english_draughts", position=SHORT_JUMP).play(text)
    assert history(state) == ["jump 1 10", "jump 10 19"]


def test_a_list_means_the_whole_chain_when_its_ends_are_one_jump_apart():
    position = "put(black king, 1)\nput(white man, {6, 14, 15, 22, 23, 32})"
    state, _ = play_next(after("english_draughts", position=position), ["1x10"], 0)
    assert (len(state.history), state.mover, len(state.board)) == (5, "white", 2)


def test_two_different_actions_are_no_chain_by_its_ends():
    with pytest.raises(IllegalMoveError):
        after("amazons").play("d1-e3")


def test_an_example_may_still_call_the_ends_of_a_chain_illegal():
    given = SHORT_JUMP.replace("\n", "; ")
    text = f'game V extends english_draughts\nexample "x":\n    given: {given}\n    illegal 1x19\n'
    book = loads(text).rulebook
    assert run_example(lower_example(book, book.examples[0])).failure is None


@pytest.mark.parametrize(
    ("game", "line", "moves"),
    [
        ("reversi", "f5d6c3", ["place f5", "place d6", "place c3"]),
        ("reversi", "F5-D6-C3", ["place f5", "place d6", "place c3"]),
        ("connect_four", "4453", ["drop d1", "drop d2", "drop e1", "drop c1"]),
        ("connect_four", "ddec", ["drop d1", "drop d2", "drop e1", "drop c1"]),
        ("amazons", "d1-d7/g7", ["slide d1 d7", "shoot d7 g7"]),
        (
            "amazons",
            "d1-d7(g7) a7a8a9",
            ["slide d1 d7", "shoot d7 g7", "slide a7 a8", "shoot a8 a9"],
        ),
        ("chess", "e2e4e7e5", ["push e2 e4", "push e7 e5"]),
        ("chess", "e4; e5", ["push e2 e4", "push e7 e5"]),
        ("chess", "1 e4 (1 d4 (1 c4)) {so} 1... e5 +- ; even", ["push e2 e4", "push e7 e5"]),
        ("english_draughts", "step 11 15 step 24 20", ["step 11 15", "step 24 20"]),
        ("english_draughts", "1. 11 - 15 24 20", ["step 11 15", "step 24 20"]),
    ],
)
def test_a_line_of_moves(game, line, moves):
    assert history(after(game, line)) == moves


def test_a_forced_pass_may_be_left_out_of_a_line():
    # After these eight moves Black cannot place.
    opening = "d3c3b3b2f5a3a1c1"
    assert [str(move) for move in after("reversi", opening).moves] == ["pass"]
    assert history(after("reversi", opening + "e3"))[-2:] == ["pass", "place e3"]
    assert after("reversi", f"{opening} pa e3") == after("reversi", opening + "e3")


@pytest.mark.parametrize(
    ("game", "before", "text"),
    [("reversi", "", "f5d6"), ("reversi", "d3c3b3b2f5a3a1c1", "e3"), ("connect_four", "", "44")],
)
def test_a_player_cannot_move_for_another(game, before, text):
    with pytest.raises(MoveError):
        after(game, before).play(text)


def test_a_number_is_a_column_only_where_pieces_fall():
    state = after("tic_tac_toe", "a1 b1 c1 b2 a2 c2")
    with pytest.raises(UnreadableMoveError):
        state.play("1")
    assert (
        str(small("may mark(at in empty & bottom_row): put(disk, at)").play("2").move) == "mark b1"
    )


def test_a_record_may_have_several_moves_and_remarks_on_a_line():
    text = "game: english_draughts\nmoves:\n1. 11-15! 24-20 {Ayrshire}\n2. 8-11 28-24 # so far\n"
    assert len(Record.parse(text).state.history) == 4
    with pytest.raises(RecordError, match=r"'28-23' is illegal[^§]*:4:"):
        Record.parse(text.replace("28-24", "28-23"))


def test_a_move_in_full_is_not_cut_short_among_others():
    moves = ["deal card:queen hand:opener", "deal card:king hand:dealer", "check"]
    state = play_line(bundled("kuhn_poker").start(), " ".join(moves))
    assert list(map(str, state.history)) == moves


@pytest.mark.parametrize(
    ("game", "before", "text", "cause"),
    [
        ("chess", "e4 e5", "Ke3", "your king on e1 cannot reach e3"),
        ("chess", "d4 d5", "Bb5", "white has no bishop that can reach b5"),
        ("chess", "", "O-O", "your own knight is on g1"),
        ("chess", "", "e4e5", "you have no piece on e4"),
        ("chess", "", "Nf9", "there is no point 'f9'"),
        ("go", "e5", "e5", "there is already a stone on e5"),
        ("oware", "", "a2", "the house on a2 is not one of yours"),
    ],
)
def test_an_everyday_slip_gets_its_one_cause(game, before, text, cause):
    with pytest.raises(MoveError) as refusal:
        after(game, before).play(text)
    assert str(refusal.value).split(": ", 1)[1] == cause
