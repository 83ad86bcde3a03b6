"""Times the first prompt of `ruleboard play` on a pseudo-terminal, beside a bare Python prompt.

    python tests/benchmarks/first_prompt.py [GAME...]

Also gives the time until Tab completion is ready, and the memory in use by then.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect

RUNS = 7
EDITOR_READY = re.escape("\x1b[?2004h")


def once(arguments, folder, *, editor):
    environment = {**os.environ, "TERM": "xterm-256color", "XDG_STATE_HOME": folder}
    began = time.perf_counter()
    child = pexpect.spawn(sys.executable, arguments, env=environment)
    child.expect(r"\w> ")
    prompt = time.perf_counter() - began
    if editor:
        child.expect(EDITOR_READY)
    ready = time.perf_counter() - began
    status = Path(f"/proc/{child.pid}/status").read_text()
    child.close()
    return prompt, ready, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def main():
    jobs = {"python alone": ["-c", "input('python> ')"]}
    for game in sys.argv[1:] or ["alquerques", "djambi", "cul_de_sac", "lava", "pony_express"]:
        jobs[game] = ["-m", "ruleboard.interpreter.cli", "play", game]
    print(f"{'median of ' + str(RUNS):16}{'prompt, s':>12}{'Tab ready, s':>14}{'peak, MB':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in jobs.items():
            runs = [once(arguments, folder, editor="play" in arguments) for _ in range(RUNS)]
            prompt, ready, peak = map(statistics.median, zip(*runs, strict=True))
            print(f"{name:16}{prompt:12.2f}{ready:14.2f}{peak:10.0f}")


if __name__ == "__main__":
    main()
