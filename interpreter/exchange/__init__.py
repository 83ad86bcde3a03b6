"""The records of other programs: PGN, PDN, SGF and bare lists of moves.

A file is cut into transcripts, one game at a time and with no knowledge of any game (`sources`,
`movetext`, `sgf`). The `notation` lines of the games say whose each one is (`choosing`), and the
engine's own reader plays it (`replaying`).
"""
