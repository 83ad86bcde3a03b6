"""The `.game` language: from text to the core form."""
