"""What is asked about a rule: each kind of finding, and the order in which they are tried."""
