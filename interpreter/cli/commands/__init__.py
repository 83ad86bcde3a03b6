"""The commands. Each is a module with a typer function called `command`, and a line here.

A run imports only its own command, but `ruleboard --help` imports them all, so a module leaves
heavy imports to the inside of its function.
"""

COMMANDS = {
    "check": "check",
}
"""Each command's name and module, in the order that the help gives them."""
