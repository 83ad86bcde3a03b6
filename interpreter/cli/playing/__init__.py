"""The parts of `ruleboard play`."""
