"""Writes a game as LLVM IR. Nothing here runs it: a `Val` stands for a value yet to be computed."""
