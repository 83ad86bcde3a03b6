"""Chess against python-chess: perft from the usual tricky positions, and whole games in lockstep.

Set CHESS_GAMES for a longer run, which also counts deeper.
"""

import os
import random
from functools import cache

import chess
import pytest
from playing import bundled

from ruleboard.interpreter import load
from ruleboard.interpreter.engine import perft
from ruleboard.interpreter.native import compile_game

GAMES = int(os.environ.get("CHESS_GAMES", "0"))
# From the Chess Programming Wiki's "Perft Results".
TRICKY = [
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8",
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
]
PUBLISHED = [
    [48, 2039, 97862, 4085603],
    [14, 191, 2812, 43238, 674624],
    [6, 264, 9467, 422333],
    [44, 1486, 62379, 2103487],
    [46, 2079, 89890, 3894594],
]
ENDINGS = {
    "checkmate": chess.Board.is_checkmate,
    "material": chess.Board.is_insufficient_material,
    "stalemate": chess.Board.is_stalemate,
    "repetition": chess.Board.is_repetition,
    "fifty_moves": chess.Board.is_fifty_moves,
}


def given(board):
    rows = [f"|{row}|" for row in str(board).splitlines()]
    rooks = ", ".join(map(chess.square_name, chess.SquareSet(board.castling_rights)))
    passed = chess.square_name(board.ep_square) if board.has_legal_en_passant() else "none"
    facts = [f"mover = {chess.COLOR_NAMES[board.turn]}", f"castling = {{{rooks}}}"]
    facts += [f"turns since {what} = {board.halfmove_clock}" for what in ("remove", "pawn moved")]
    return load("chess", position="\n".join([*rows, *facts, f"passed = {passed}"])).start()


@cache
def machine():
    """A given position changes only the setup, so one compiled game serves for them all."""
    return compile_game(bundled("chess"), optimise=bool(GAMES))


def uci(key):
    core = bundled("chess").core
    start, end, *into = key[1]
    letters = [chess.piece_symbol(chess.PIECE_NAMES.index(core.pieces.kinds[k].name)) for k in into]
    return "".join([core.board.name(start), core.board.name(end), *letters])


def counted(board, depth):
    total = 0
    for move in board.legal_moves if depth else ():
        board.push(move)
        total += counted(board, depth - 1)
        board.pop()
    return total if depth else 1


@pytest.mark.parametrize(("fen", "counts"), list(zip(TRICKY, PUBLISHED, strict=True)))
def test_perft_from_a_tricky_position(fen, counts):
    board = chess.Board(fen)
    state, depth = given(board), len(counts) if GAMES else 3
    assert perft(state, 2) == [counted(board, 1), counted(board, 2)] == counts[:2]
    assert machine().perft(state, depth) == counts[:depth]


def lockstep(board, rng, *, engine):
    """Plays to the end, often taking a move back so that positions repeat. Gives the endings."""
    native, state = machine(), given(board)
    position, shy = native.position(state), rng.choice([0, 0, 0.5])
    while not (endings := {name for name, holds in ENDINGS.items() if holds(board)}):
        assert position.winners is None, board.fen()
        moves = {uci(key): key for key in native.moves(position)}
        assert sorted(moves) == sorted(move.uci() for move in board.legal_moves), board.fen()
        text = rng.choice(sorted(moves))
        if len(board.move_stack) > 1 and rng.random() < shy:
            before = board.move_stack[-2].uci()
            text = back if (back := before[2:4] + before[:2]) in moves else text
        if engine:
            ours = {uci((move.index, move.values)): move for move in state.moves}
            assert ours.keys() == moves.keys(), board.fen()
            state = state.play(ours[text])
        position = native.play(position, moves[text])
        board.push_uci(text)
    assert position.winners == ((int(board.turn),) if "checkmate" in endings else ()), board.fen()
    if engine:
        assert state.outcome.rule in endings, board.fen()
        assert native.position(state) == position
    return endings


def test_whole_games_in_machine_code():
    starts = [chess.STARTING_FEN, *TRICKY]
    for seed in range(GAMES or 3):
        board = chess.Board(starts[seed % len(starts)])
        lockstep(board, random.Random(seed), engine=bool(GAMES) and seed % 10 == 0)


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        ("7k/5Q2/5QK1/8/8/8/8/8 w - - 90 1", "checkmate"),
        ("7k/5K2/8/6P1/8/8/8/8 w - - 90 1", "stalemate"),
        ("8/8/8/2nkb3/8/2BKN3/8/8 w - - 80 1", "fifty_moves"),
        ("8/8/8/3kb3/3B4/3KB3/3p4/8 w - - 80 1", "material"),
        ("r3k3/3p4/8/4P3/8/8/8/4K2R b Kq - 70 1", "repetition"),
    ],
)
def test_each_ending_in_both_back_ends(fen, ending):
    games = (lockstep(chess.Board(fen), random.Random(seed), engine=True) for seed in range(40))
    assert any(ending in endings for endings in games)


def test_a_capture_in_passing_that_is_pinned_does_not_make_a_position_new():
    board = chess.Board("4k1n1/3p4/8/K3P2r/8/8/8/6N1 b - - 0 1")
    state = given(board)
    for text in ["d7d5", *["g1f3", "g8f6", "f3g1", "f6g8"] * 2]:
        board.push_uci(text)
        state = state.play(f"{text[:2]}-{text[2:]}")
    assert board.is_repetition()
    assert state.outcome.rule == "repetition"
