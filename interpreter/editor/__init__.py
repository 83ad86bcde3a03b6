"""The language server: what an editor shows about a `.game` file as it is typed."""
