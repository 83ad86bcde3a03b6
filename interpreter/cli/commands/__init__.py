"""The commands. Each is a module with a typer function called `command`, and a line here.

A run imports only its own command, but `ruleboard --help` imports them all, so a module leaves
whatever lies above the engine and the players to be imported inside its function.
"""

COMMANDS = {
    "list": "listing",
    "rules": "rules",
    "play": "play",
    "lemma": "lemma",
    "moves": "moves",
    "why": "why",
    "show": "show",
    "replay": "replay",
    "perft": "perft",
    "new": "new",
    "test": "examples",
    "check": "check",
    "fmt": "fmt",
    "lsp": "lsp",
    "solve": "solve",
    "analyse": "analyse",
    "bench": "bench",
    "serve": "serve",
}
"""Each command's name and module, in the order that the help gives them."""
