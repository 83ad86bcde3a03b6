"""What the engine adds to `dsl/passes`: rewrites that pay only in Python closures."""
