"""Boolean terms, and the search for an assignment that makes some true. It knows no game."""
