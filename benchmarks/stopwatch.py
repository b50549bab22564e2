"""Runs a command, and prints its wall seconds, CPU seconds and peak bytes.

A process of its own, with no imports to speak of, because a child's peak memory starts from that of its parent.
"""

import os
import sys
import time

if __name__ == "__main__":
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent), 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)
    sys.exit(os.waitstatus_to_exitcode(status))
