"""Each test runs a script without a `__main__` guard, in a process that starts with one thread."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runtime.tasks import PROCESS_COUNT, TIMEOUT_SECONDS, list_pids, wait_until
from tests.support import KINDS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")

PRELUDE = f"""
import json, multiprocessing, os, sys, threading
from functools import partial
sys.path.insert(0, {str(Path(__file__).parent)!r})
import stepkey, tasks
from stepkey.runtime import pool
pool.count_cores = lambda: tasks.PROCESS_COUNT
map_large_job = partial(pool.map_parallel, estimated_seconds=pool.MIN_SPAWN_SECONDS)
"""
SETUP_BY_MODE = {
    "serial": "pool.count_cores = lambda: 1",
    "fork": "assert pool.select_start_method() == 'fork'",
    "spawn": "threading.Thread(target=threading.Event().wait, daemon=True).start()",
}
KIND_FILE = str(Path(__file__).parents[1] / "stored/format-1/binomial.toml")
with_each_start_method = pytest.mark.parametrize("mode", ["fork", "spawn"])


def write_script(mode, code):
    Path("script.py").write_text("\n".join([PRELUDE, SETUP_BY_MODE[mode], code]), "utf-8")
    return [sys.executable, "script.py"]


def run_script(mode, code):
    process = subprocess.run(
        write_script(mode, code), capture_output=True, text=True, timeout=5 * TIMEOUT_SECONDS
    )
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


def read_files(directory):
    paths = (path for path in Path(directory).rglob("*") if path.is_file())
    return {path.relative_to(directory): path.read_bytes() for path in paths}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@with_each_start_method
def test_large_job_uses_every_core_and_runs_script_once(mode):
    # The command line also ends with `os._exit`, after which no semaphore may be reported leaked.
    code = """print("started", flush=True)
print(json.dumps(map_large_job(tasks.attach_pid, range(500))), flush=True)
os._exit(0)"""
    first_line, results = run_script(mode, code).splitlines()
    values, pids = zip(*json.loads(results), strict=True)
    assert (first_line, values) == ("started", tuple(range(500)))
    assert len(set(pids)) == PROCESS_COUNT


def test_small_job_spawns_no_worker():
    code = """pool._start_workers = None
print(set(pool.map_parallel(tasks.get_pid, range(99))) == {os.getpid()})"""
    assert run_script("spawn", code) == "True\n"


def test_native_thread_prevents_fork():
    code = """import faulthandler
faulthandler.dump_traceback_later(1000)
print(threading.active_count(), pool.select_start_method())"""
    assert run_script("fork", code) == "1 spawn\n"


def test_every_format_forks_before_typst_starts_threads():
    code = """start_workers, methods = pool._start_workers, []
def record_start_method(job, method, worker_count):
    methods.append(method)
    return start_workers(job, method, worker_count)
pool._start_workers = record_start_method
stepkey.make("means", count=4, papers=4, seed=1, format="pdf,canvas,docx,md", out="out")
print(*methods)"""
    assert run_script("fork", code) == "fork fork fork fork\n"


@with_each_start_method
def test_results_keep_expression_trees_and_shared_objects(mode):
    code = f"""from sympy import Mul, sqrt
from stepkey.kinds import find_kind
kind, value = find_kind({KIND_FILE!r}), Mul(2, 1 + sqrt(8, evaluate=False), evaluate=False)
results = map_large_job(tasks.attach_pid, [(kind, value)] * 9, shared_objects=[kind])
print(all(pair[0] is kind and pair[1] == value for pair, _ in results))"""
    assert run_script(mode, code) == "True\n"


@with_each_start_method
@pytest.mark.parametrize("failure", ["kill", "truncate", "raise", "unpicklable"])
def test_parent_recomputes_results_of_failed_worker(mode, failure):
    code = f"print(map_large_job(partial(tasks.fail_in_worker, {failure!r}), range(9)))"
    assert json.loads(run_script(mode, code)) == list(range(9))


@pytest.mark.parametrize(
    ("mode", "target"),
    [("fork", "os.fork"), ("fork", "multiprocessing.synchronize.SemLock.__init__"), ("spawn", "")],
)
def test_unavailable_pool_or_unpicklable_function_runs_in_parent(mode, target):
    code = f"""import multiprocessing.synchronize
def raise_os_error(*args, **kwargs):
    raise OSError
{target or "unused"} = raise_os_error
print(map_large_job(lambda value: value, range(9)))"""
    assert json.loads(run_script(mode, code)) == list(range(9))


@with_each_start_method
def test_first_input_error_is_raised_and_workers_are_reaped(mode):
    code = """try:
    map_large_job(tasks.raise_input_error, range(9))
except stepkey.InputError as error:
    print(error.details["name"], error.locations, multiprocessing.active_children())"""
    assert run_script(mode, code) == "item 0 ['exam.toml'] []\n"


@with_each_start_method
def test_progress_covers_every_item_and_follows_preload(mode):
    code = """events = []
def track_progress(items, stage):
    for item in items:
        events.append(stage)
        yield item
preload = partial(events.append, "preload")
map_large_job(tasks.attach_pid, range(9), track_progress, "stage", preload=preload)
print(json.dumps(events))"""
    assert json.loads(run_script(mode, code)) == ["preload", *["stage"] * 9]


@with_each_start_method
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_parent(mode, signal_name):
    code = """import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    map_large_job(tasks.block_forever, range(9))
except KeyboardInterrupt:
    os._exit(130)"""
    command = write_script(mode, code)
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_until(lambda: len(list_pids()) == PROCESS_COUNT)
            if signal_name == "SIGINT":
                os.killpg(process.pid, signal.SIGINT)  # As a terminal sends it.
                assert process.communicate(timeout=TIMEOUT_SECONDS)[1] == b""
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_running, list_pids())))


def test_workers_write_same_bytes_as_one_process():
    rows = (f"{paper},{paper},0.5,1/0,√2 = 1.5,x\n" for paper in "ABCDE")
    Path("answers.csv").write_text("student,paper,1a,2a,2b,3a\n" + "".join(rows), "utf-8")
    for mode in SETUP_BY_MODE:
        code = f"""{"" if mode == "serial" else "tasks.require_workers()"}
from stepkey.exams import generator
from stepkey.kinds import find_kind
generator.MIN_PARALLEL_PAPERS = 1
questions = [{{"kind": name}} for name in ("roc-auc", "means", "token-type", "concepts")]
questions.append({{"kind": {KIND_FILE!r}, "given": dict(find_kind({KIND_FILE!r}).example)}})
formats = "md,tex,pdf,html,docx,moodle,canvas"
result = stepkey.make({{"question": questions}}, seed=1, papers=5, format=formats, out="{mode}")
for question, item in zip(result.record.exam.questions, result.record.papers[-1].items):
    assert item.kind is question.kind
stepkey.grade("{mode}/record.json", "answers.csv")
with open("{mode}/report.txt", "w") as file:
    print(stepkey.test_kind("means", draws=2), file=file)"""
        run_script(mode, code)
    assert read_files("serial") == read_files("fork") == read_files("spawn")


@pytest.mark.parametrize("style", ["open", "choice"])
def test_every_kind_gives_same_output_in_spawned_worker(style):
    for mode, setup in (("serial", ""), ("spawn", "tasks.require_workers()")):
        code = f"""{setup}
from stepkey.exams import generator
generator.MIN_PARALLEL_PAPERS = 1
options = dict(seed=1, count=3, papers=2, example=True, style={style!r}, format="md")
stepkey.make(*{[*KINDS, KIND_FILE]}, out={mode!r}, **options)"""
        run_script(mode, code)
    assert read_files("serial") == read_files("spawn")
