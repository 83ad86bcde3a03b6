"""Core-to-core passes that make rules cheaper to run without changing what they mean."""
