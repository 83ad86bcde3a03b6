"""The bundled `.game` files."""
