"""Times subprocesses and function calls, and prints Markdown tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).parent
STEPKEY_COMMAND = [sys.executable, "-m", "stepkey"]


def time_process(arguments, runs=5, cwd=None, stdin_bytes=b""):
    """Return the median seconds and the peak megabytes of `runs` runs of `arguments`.

    `{out}` in an argument becomes a new directory for each run. Raises RuntimeError if a run fails.
    """
    seconds, peak_megabytes = [], 0
    for _ in range(runs):
        with (
            tempfile.TemporaryDirectory() as temporary_directory,
            tempfile.TemporaryFile() as stderr_file,
        ):
            argv = [
                str(argument).replace("{out}", str(Path(temporary_directory, "out")))
                for argument in arguments
            ]
            start = time.perf_counter()
            child = subprocess.Popen(
                argv,
                cwd=cwd or temporary_directory,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=stderr_file,
            )
            child.stdin.write(stdin_bytes)
            child.stdin.close()
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
                peak_megabytes = max(
                    peak_megabytes, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
                )
            child.wait()
            seconds.append(time.perf_counter() - start)
            stderr_file.seek(0)
            stderr = stderr_file.read().decode()
            is_failed_verification = (
                child.returncode == 1 and "verify" in argv and "Traceback" not in stderr
            )
            if child.returncode and not is_failed_verification:
                raise RuntimeError(f"{argv} failed: {stderr[-2000:]}")
    return statistics.median(seconds), peak_megabytes


def time_command(*args, **options):
    """Return the median seconds and the peak megabytes of the stepkey command `args`."""
    return time_process([*STEPKEY_COMMAND, *args], **options)


def time_call(function, runs=1):
    """Return the mean milliseconds of `runs` calls of `function`."""
    start = time.perf_counter()
    for _ in range(runs):
        function()
    return 1000 * (time.perf_counter() - start) / runs


def _format_cell(cell):
    if not isinstance(cell, float):
        return str(cell)
    return format(cell, ".3g" if cell < 1000 else ".0f")


def print_row(*cells):
    print(f"| {' | '.join(map(_format_cell, cells))} |", flush=True)


def print_header(*headings):
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))
