"""The Lemma table at a terminal, and for scripts."""
