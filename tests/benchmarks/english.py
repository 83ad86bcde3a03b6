"""Scores `Table.interpret` on labelled English: python tests/benchmarks/english.py FILE.toml [-v]

Each `[[rule]]` has `english`, the turns `before` it, and one right `rule` if the language can say
it (`also` may list other fair readings). An offer is right if the engine cannot tell it from that.
"""

import sys
import time
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from same_rule import same_rule, table_after

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.lemma.verdicts import Refusal

table_for = cache(table_after)


def judged(case):
    """`first`, `right`, `wrong` or `none`; the offers; and the CPU seconds that they took."""
    table = table_for(tuple(case.get("before", ())))
    started = time.process_time()
    found = table.understand(case["english"])
    seconds = time.process_time() - started
    labels = [case["rule"], *case.get("also", ())] if "rule" in case else []
    if not found.offers:
        return "none", [found.note], seconds
    if found.offers[0] in labels:
        return "first", found.offers, seconds
    for at, offer in enumerate(found.offers):
        try:
            if any(same_rule(table, label, offer) for label in labels):
                return "right" if at else "first", found.offers, seconds
        except (RuleboardError, Refusal) as error:
            print(f"Could not compare {labels} with {offer!r}: {error}")
    return "wrong", found.offers, seconds


def main(path, verbose=False):
    cases = tomllib.loads(Path(path).read_text(encoding="utf-8"))["rule"]
    sayable, others, times = Counter(), Counter(), []
    for case in cases:
        result, offers, seconds = judged(case)
        (sayable if "rule" in case else others)[result] += 1
        times.append(seconds)
        if verbose and (result == "wrong" or (result == "none" and "rule" in case)):
            print(f"{result}: {case['english']}\n  wanted: {case.get('rule', 'nothing')}")
            print(*(f"  got:    {offer}" for offer in offers), sep="\n")
    total = sayable.total()
    print(f"{len(cases)} rules, of which the language can say {total}. Of those:")
    print(f"  a right rule is offered   {(sayable['first'] + sayable['right']) / total:4.0%}")
    print(f"  and it is the first       {sayable['first'] / total:4.0%}")
    print(f"  only wrong ones           {sayable['wrong'] / total:4.0%}")
    print(f"  no offer                  {sayable['none'] / total:4.0%}")
    print(f"Of the other {others.total()}, {others['wrong']} got an offer.")
    print(f"CPU seconds a line: median {sorted(times)[len(times) // 2]:.2f}, most {max(times):.2f}")


if __name__ == "__main__":
    main(sys.argv[1], "-v" in sys.argv)
