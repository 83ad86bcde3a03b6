"""What the compiler adds to `dsl/passes`: rewrites that need a fixed board to study."""
