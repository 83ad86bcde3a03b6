"""What an author is told while typing, in an editor or on the page: colours, words and help."""
