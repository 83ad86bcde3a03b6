"""The core form: the small, typed tree that every back end consumes. It imports no parser."""
