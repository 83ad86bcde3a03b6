import random

import pytest
from lava_model import Lava

from ruleboard.interpreter import load

OPTIONS = [
    {},
    {"players": 3, "blob_extent": 4},
    {"dice": "dice_own", "num_dice": 20},
    {"aim": "win_own_colour", "players": 3},
    {"dice_per_turn": 2, "second_die": "adjacent", "blob_size": 3},
    {"dice_per_turn": 2, "blob_size": 2, "players": 3, "num_dice": 31},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_file_agrees_with_a_separate_model(options):
    game, rng = load("lava", options), random.Random(4)
    for _ in range(8):
        state, model = game.start(), Lava(**options)
        while model.winners is None:
            written = {f"lay {x},{y} {face}": ((x, y), face) for (x, y), face in model.moves()}
            assert state.mover == model.mover
            assert {str(move) for move in state.moves} == set(written)
            text = rng.choice(list(written))
            state = state.play(text)
            model.play(*written[text])
            assert set(state.board) == {f"{x},{y}" for x, y in model.dice}
        assert tuple(state.outcome.winners) == model.winners
