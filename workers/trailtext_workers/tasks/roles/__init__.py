"""What the worker of each queue runs. A worker imports only its own, to stay small.

Each module has `prepare()`, called once before the worker forks so that its children start warm,
and `handlers(runtime)`, called once in each child.
"""
