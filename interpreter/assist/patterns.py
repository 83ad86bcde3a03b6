"""A line to copy for each common thing that a rule can say. Each fits the page's first draft."""

from __future__ import annotations

PATTERNS = {
    "Allow a move": "may jump when from in mine and over in mine",
    "Forbid a move": "never step when direction(from, to) is backward",
    "Narrow a move": "jump only when over not in edge",
    "Make a move compulsory": "must jump",
    "Do something after a move": "after step when to in centre: remove(neighbours(to) & theirs)",
    "Give a follow-up move": "after jump: then may jump(from: to)",
    "Keep something true": "always count(mine & far_row) <= 2",
    "Win": "win when count(mine & far_row) == 2",
    "Draw": "draw when turns >= 40",
    "Name and describe a rule": '"A hop cannot be passed up."\nrule duty: must jump',
    "Name a set of points": "def camp = home_row | centre",
    "Offer an option": "option forced: no | yes\nrule forcing if forced: must jump",
    "Keep a score": "var score per player: 0..20\nafter jump: score[mover] += 1",
    "Change the look": "look white: colour = gold",
    "Test the rules": 'example "no leap over nothing":\n    illegal c1-c3',
}
