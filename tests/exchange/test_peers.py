"""Games that other libraries wrote replay as they stand, and those libraries read ours back.

Set PEER_GAMES for a longer run.
"""

import io
import json
import os
from random import Random

import chess.pgn
import peers
from draughts import Board, Move
from draughts.PDN import PDNReader
from sgfmill import sgf, sgf_moves

MORE = int(os.environ.get("PEER_GAMES", "0"))


def replayed(cli, path, games):
    path.write_text("".join(text for text, _ in games))
    ran = cli("replay", path, "--all", "--json")
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def exported(cli, path, games):
    for number in range(1, len(games) + 1):
        ran = cli("replay", path, "--number", number, "--export", "-")
        assert ran.status == 0, ran.err
        yield ran.out


def test_python_chess(cli, home):
    rng, path = Random(1), home / "games.pgn"
    fens = [
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 b kq - 7 12",
        "r3k2r/8/8/3pP3/8/Q1Q5/Q7/R3K2R w KQ d6 0 30",
    ]
    games = [peers.chess_game(rng, 30, fen) for fen in fens]
    games += [peers.chess_game(rng, 400 if MORE else 80) for _ in range(1 + MORE)]
    shown = replayed(cli, path, games)
    assert [*map(peers.pieces, shown)] == [peers.chess_pieces(board) for _, board in games]
    for text, (_, board) in zip(exported(cli, path, games), games, strict=True):
        back = chess.pgn.read_game(io.StringIO(text))
        assert not back.errors
        assert back.end().board().fen() == board.fen()
        # Ours is the standard's own spelling, and not just one that can be read.
        words = text.partition("\n\n")[2].split()[:-1]
        standard = board.root().variation_san(board.move_stack).replace("...", "... ").split()
        assert words[:-1] == standard[:-1]
        assert words[-1] == standard[-1] or not board.is_checkmate()


def test_pydraughts(cli, home):
    rng, path = Random(2), home / "games.pdn"
    games = [peers.draughts_game(rng, 20, "W:WK10,21,22,30:B2,3,K15,K16,7")]
    games += [peers.draughts_game(rng, 150 if MORE else 45) for _ in range(1 + MORE)]
    shown = replayed(cli, path, games)
    assert [*map(peers.pieces, shown)] == [peers.draughts_pieces(board) for _, board in games]
    for text, (_, board) in zip(exported(cli, path, games), games, strict=True):
        (game,) = PDNReader(text).games
        back = Board(game.variant, game.tags.get("FEN", "startpos"))
        for move in game.moves:
            back.push(Move(back, pdn_move=move))
        assert back.fen == board.fen


def test_sgfmill(cli, home):
    rng, path = Random(3), home / "games.sgf"
    games = [peers.go_game(rng, 30, 19, [(3, 3), (15, 15), (3, 15)]), peers.go_game(rng, 40, 5)]
    games += [peers.go_game(rng, 90, 9) for _ in range(1 + MORE)]
    shown = replayed(cli, path, games)
    assert [*map(peers.pieces, shown)] == [peers.go_pieces(board) for _, board in games]
    assert shown[0]["options"] == {"size": 19, "komi": 6, "half_point": "yes"}
    for text, (_, board) in zip(exported(cli, path, games), games, strict=True):
        game = sgf.Sgf_game.from_string(text)
        back, moves = sgf_moves.get_setup_and_moves(game)
        for colour, point in moves:
            if point:
                back.play(*point, colour)
        assert (peers.go_pieces(back), game.get_komi()) == (peers.go_pieces(board), 6.5)
