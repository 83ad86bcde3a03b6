"""How the time and memory of loading grow with the file: `python tests/benchmarks/loading.py`.

The largest bundled game is made longer by repeating its rules and examples under new names.
"""

import re
import time
import tracemalloc

from ruleboard.dsl.files import bundled_games, bundled_path
from ruleboard.interpreter import loads


def enlarged(text, size):
    blocks = re.findall(r"^(?:rule|example) .*\n(?:    .*\n)*", text, re.M)
    copy = 0
    while len(text) < size:
        block = blocks[copy % len(blocks)]
        text += re.sub(r"^rule (\w+)", rf"rule \1_{copy}", block)
        copy += 1
    return text


def main():
    texts = [bundled_path(name).read_text("utf-8") for name in bundled_games()]
    largest = max(texts, key=len)
    loads(largest + "\n")
    print("| File | Seconds | Peak memory |\n|---|---|---|")
    for size in (0, 250_000, 950_000):  # A file may have 1 MB at most.
        text = enlarged(largest, size)
        start = time.process_time()
        loads(text).start()
        seconds = time.process_time() - start
        tracemalloc.start()
        loads(text + "\n\n").start()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {len(text) / 1e3:.0f} kB | {seconds:.2f} | {peak / 1e6:.1f} MB |")


if __name__ == "__main__":
    main()
