"""What can be worked out from the core form before play, written once for every back end."""
