from command_line import cli, home  # noqa: F401
