"""Every kind of expression and effect. Each back end handles them all, or declines by name."""

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x

NODE_CLASSES = frozenset(
    cls
    for cls in (*vars(x).values(), *vars(e).values())
    if isinstance(cls, type) and issubclass(cls, (x.Expr, e.Effect))
) - {x.Expr, x.Pure, e.Effect}
