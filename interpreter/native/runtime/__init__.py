"""Compiles the IR, loads the machine code, and calls it from Python."""
