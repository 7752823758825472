"""The benchmark: `python -m tests.benchmarks [SECTION...]` prints Markdown tables.

With R/exams or Math-Verify installed, it times them in the same run.
"""

import gc
import os
import sys
import tempfile

from tests.benchmarks.calls import (
    benchmark_grader,
    benchmark_practice,
    benchmark_python_api,
    benchmark_sampling,
)
from tests.benchmarks.commands import (
    benchmark_commands,
    benchmark_formats,
    benchmark_growth,
    benchmark_peer,
    benchmark_scale,
    time_make,
)
from tests.benchmarks.timing import BENCHMARK_DIRECTORY

SECTIONS = {
    "peer": benchmark_peer,
    "formats": benchmark_formats,
    "commands": benchmark_commands,
    "growth": benchmark_growth,
    "python": benchmark_python_api,
    "drawing": benchmark_sampling,
    "practice": benchmark_practice,
    "marker": benchmark_grader,
    "scale": benchmark_scale,
}

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed stepkey has its bytecode.
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.chdir(temporary_directory)
        os.environ["STEPKEY_HOME"] = temporary_directory
        time_make(1, "md,tex,pdf,html,docx,moodle,canvas", 1)
        for name in sys.argv[1:] or SECTIONS:
            SECTIONS[name]()
            gc.freeze()  # So that one section's objects don't slow the next one's collections.
        os.chdir(BENCHMARK_DIRECTORY)
