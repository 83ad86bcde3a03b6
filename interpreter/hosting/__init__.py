"""A game or a Lemma table in progress: its seats, turns, undo and redo, secrets and saving.

The terminal and the browser only present what is decided here, and nothing here prints. Each module
is imported by name, so that starting a game does not wait for Lemma's prover to load.
"""
