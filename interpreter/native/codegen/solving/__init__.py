"""Machine code that searches a game exactly. `searches` has the loops, and the rest their parts."""
