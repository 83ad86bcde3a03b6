"""The table in a browser. Nothing here is public: the way in is `ruleboard serve`.

The server process (`server`, `app`, `guard`, `workers`) runs no rule. Each table lives in a worker
process of its own (`service` and all that it imports), which saves it after every change.
"""
