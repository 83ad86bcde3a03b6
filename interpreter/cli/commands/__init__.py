"""The commands. Each is a module with a typer function called `command`, and a line here.

A run imports only its own command, but `ruleboard --help` imports them all, so a module leaves
heavy imports to the inside of its function.
"""

COMMANDS = {
    "list": "listing",
    "play": "play",
    "moves": "moves",
    "why": "why",
    "show": "show",
    "replay": "replay",
    "perft": "perft",
    "test": "examples",
    "check": "check",
    "analyse": "analyse",
    "bench": "bench",
}
"""Each command's name and module, in the order that the help gives them."""
