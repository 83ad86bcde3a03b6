"""The core form as Boolean terms over an unknown position."""
