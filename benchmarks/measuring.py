"""Ways to time things that several benchmarks share."""

import json
import os
import subprocess
import sys
import time
from statistics import median

MEASURED = """
import json, resource, sys, time
import gamechest as gc
began = time.perf_counter()
{call}
seconds = time.perf_counter() - began
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
if sys.platform == "linux":  # There it is in other units, and starts at the size of the parent.
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([seconds, peak / 1e6]))
"""


def in_new_process(call, cache, **environment):
    """The seconds that a call takes, and the process's peak memory in MB."""
    environment = os.environ | environment | {"GAMECHEST_CACHE": str(cache)}
    command = [sys.executable, "-c", MEASURED.format(call=call)]
    return json.loads(
        subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    )


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*.gct")) / 1e6


def once(benchmark, function, *arguments, **keywords):
    return benchmark.pedantic(function, arguments, keywords, rounds=1)


def side_by_side(*functions, rounds=9):
    """The median seconds of each. They take turns, so that noise falls on all alike."""
    seconds = [[] for _ in functions]
    for _ in range(rounds):
        for function, times in zip(functions, seconds, strict=True):
            began = time.perf_counter()
            function()
            times.append(time.perf_counter() - began)
    return [median(times) for times in seconds]
