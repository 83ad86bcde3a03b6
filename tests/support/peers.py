"""Seeded games as python-chess, pydraughts and sgfmill write them, each with its last position."""

import chess
import chess.pgn
from draughts import Board
from draughts.PDN import PDNWriter
from sgfmill import boards, sgf


def pieces(shown):
    """A position from `--json`, as each point's owner and kind."""
    return {point: tuple(stack[-1].split(":")) for point, stack in shown["board"].items()}


def chess_pieces(board):
    return {
        chess.square_name(at): (chess.COLOR_NAMES[piece.color], chess.piece_name(piece.piece_type))
        for at, piece in board.piece_map().items()
    }


def chess_game(rng, plies, fen=chess.STARTING_FEN):
    game = node = chess.pgn.Game()
    game.setup(board := chess.Board(fen))
    while len(board.move_stack) < plies and not board.is_game_over():
        moves = list(board.legal_moves)
        rare = [m for m in moves if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
        move, parent = rng.choice(rare or moves), node
        node = node.add_variation(move)
        if rng.random() < 0.1:
            node.comment, node.nags = "1. e4 (or not) [%clk 0:03:00]", {rng.randint(1, 20)}
            parent.add_variation(rng.choice(moves), comment="rather")
        board.push(move)
    game.headers["Result"] = board.result()
    return game.accept(chess.pgn.StringExporter()) + "\n\n", board


def draughts_pieces(board):
    found = {}
    for part in board.fen.split(":")[1:]:
        owner = {"W": "white", "B": "black"}[part[0]]
        for item in filter(None, part[1:].split(",")):
            found[item.lstrip("K")] = owner, "king" if item[0] == "K" else "man"
    return found


def draughts_game(rng, plies, fen="startpos"):
    board = Board("english", fen)
    while len(board.move_stack) < plies and (moves := board.legal_moves()):
        board.push(rng.choice(moves))
    return PDNWriter("", board).pdn_text, board


def go_pieces(board):
    return {
        f"{chr(97 + column)}{row + 1}": ({"b": "black", "w": "white"}[colour], "stone")
        for colour, (row, column) in board.list_occupied_points()
    }


def go_game(rng, plies, size, handicap=()):
    game, board, seen = sgf.Sgf_game(size), boards.Board(size), set()
    game.get_root().set("KM", 6.5)
    if handicap:
        game.get_root().set_setup_stones(handicap, ())
        board.apply_setup(handicap, (), ())
    for ply in range(bool(handicap), plies):
        colour, point = "bw"[ply % 2], None
        empty = [at for at in board.board_points if board.get(*at) is None]
        for at in rng.sample(empty, len(empty)) if ply != 7 else ():
            trial = board.copy()
            trial.play(*at, colour)
            # sgfmill allows suicide and repetition, and these rules do not.
            if trial.get(*at) and (stones := frozenset(trial.list_occupied_points())) not in seen:
                board, point = trial, at
                seen.add(stones)
                break
        node = game.extend_main_sequence()
        node.set_move(colour, point)
        if rng.random() < 0.1:
            node.set("C", "B[aa] (perhaps\\")
            node.parent.new_child().set_move(colour, empty[0])
    return game.serialise().decode(), board
