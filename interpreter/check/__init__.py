"""Finds the faults in a game: by reading it, by random play, and by proof."""
