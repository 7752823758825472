"""Maps a function over items on every core.

This process and its workers claim chunks of items through flags in shared memory. Forked workers
inherit the function and the items. Spawned workers receive pickles, and load only what they claim.
"""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
lazy from multiprocessing import current_process
lazy from multiprocessing.sharedctypes import RawArray

from stepkey.runtime.progress import ProgressReporter, ignore_progress
lazy from stepkey.runtime.executor import WorkerPool
lazy from stepkey.runtime.pickling import deserialize_value, serialize_value

MAX_PROCESSES = 61  # The limit of ProcessPoolExecutor on Windows.
MAX_SMALL_JOB_PROCESSES = 8  # A job gets more only if it has a second of work for each.
MIN_ITEMS_PER_PROCESS = 2  # In a small job, one item takes less time than a fork.
MIN_SPAWN_SECONDS = 2.0  # A spawned worker takes about 0.6 s to start, and its caches are empty.
CHUNKS_PER_PROCESS = 32
WORKER_GC_THRESHOLD = 400_000  # Importing SymPy and solving allocate much and leave few cycles.
FORK_SWITCH_INTERVAL_SECONDS = 0.0002
THREAD_EXIT_TIMEOUT_SECONDS = 0.1

type StartMethod = Literal["fork", "spawn"]


@dataclass(frozen=True)
class _Job:
    function: Callable[[Any], Any]
    shared_objects: Sequence[object]
    chunks: Sequence[Sequence[Any]]


# Set only in a worker: the claim flag of each chunk, and the job if it was inherited by fork.
_worker_state: tuple[Any, _Job | None] | None = None


def map_parallel[T, R](
    function: Callable[[T], R],
    items: Sequence[T],
    track: ProgressReporter = ignore_progress,
    stage: str = "",
    *,
    estimated_seconds: float = 0,
    shared_objects: Sequence[object] = (),
    preload: Callable[[], object] | None = None,
) -> list[R]:
    """Return `function(item)` for each of `items`, in order.

    `function`, `items` and the results must be picklable, and side effects in workers are lost.
    Whatever a worker fails to return is computed in this process, so the exception raised is
    that of the first failing item, as without workers.

    `estimated_seconds` is the job's approximate CPU time. Where fork is unsafe, a job below
    `MIN_SPAWN_SECONDS` runs in this process. `shared_objects` keep their identity in the results.
    If there are workers, `preload` runs in this process while they start.
    """
    start_method, is_large = select_start_method(), estimated_seconds >= MIN_SPAWN_SECONDS
    process_count = min(
        count_cores(),
        len(items) // (1 if is_large else MIN_ITEMS_PER_PROCESS),
        max(MAX_SMALL_JOB_PROCESSES, int(estimated_seconds)),
    )
    if process_count > 1 and (is_large or start_method == "fork") and _can_start_workers():
        chunk_size = max(len(items) // (process_count * CHUNKS_PER_PROCESS), 1)
        chunks = [items[start : start + chunk_size] for start in range(0, len(items), chunk_size)]
        job = _Job(function, shared_objects, chunks)
        with _start_workers(job, start_method, process_count - 1) as (claims, worker_results):
            if preload:
                preload()
            results, error = _run_in_parent(job, claims, track(range(len(items)), stage))
            required_count = error[0] if error else len(chunks)
            while any(index not in results for index in range(required_count)):
                if (received := next(worker_results, None)) is None:
                    break
                results |= received
        ordered_results: list[R] = []
        for index in range(required_count):
            ordered_results += results[index] if index in results else map(function, chunks[index])
        if error:
            raise error[1]
        return ordered_results
    return [function(item) for item in track(items, stage)]


def count_cores() -> int:
    """Return the number of processes that a job may use, including this one."""
    return min(os.process_cpu_count() or 1, MAX_PROCESSES)


def select_start_method() -> StartMethod:
    """Return "fork" on Linux while no other thread, native or not, can hold a lock."""
    with suppress(OSError):
        if sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1:
            return "fork"
    return "spawn"


@dataclass(frozen=True)
class ParentTracker:
    """Forwards to `track` in the process that created it, and reports nothing in a worker."""

    track: ProgressReporter
    parent_pid: int = field(default_factory=os.getpid)

    def __call__[T](self, items: Sequence[T], stage: str, /) -> Iterable[T]:
        return self.track(items, stage) if os.getpid() == self.parent_pid else items

    def __reduce__(self) -> tuple[Any, ...]:
        return ParentTracker, (ignore_progress,)


def _can_start_workers() -> bool:
    """Return False in a worker, in a daemon process, and in a frozen application."""
    return not (_worker_state or current_process().daemon or getattr(sys, "frozen", False))


@contextmanager
def _start_workers(
    job: _Job, start_method: StartMethod, worker_count: int
) -> Iterator[tuple[Any, Iterator[dict[int, list[Any]]]]]:
    """Yield the claim flags, and an iterator over each worker's results by chunk index."""
    claims: Any = bytearray(len(job.chunks))
    pickled_results: Iterable[bytes] = ()
    with ExitStack() as stack:
        # If the job cannot be pickled or the system refuses a pool, no worker claims a chunk.
        with suppress(Exception):
            if start_method == "fork":
                stack.enter_context(_manage_threads_for_fork())
                inherited_job, arguments = job, []
            else:
                inherited_job, arguments = None, _serialize_job(job)
            claims = RawArray("b", len(job.chunks))
            pool = WorkerPool(start_method, worker_count, _initialize_worker, claims, inherited_job)
            stack.callback(pool.stop_workers)
            pool.start_tasks(_run_in_worker, *arguments)
            pickled_results = pool.iterate_results()
        yield claims, _deserialize_results(pickled_results, job.shared_objects)


@contextmanager
def _manage_threads_for_fork() -> Iterator[None]:
    """Let the executor's threads dispatch promptly, and wait afterwards until they have exited."""
    previous_interval = sys.getswitchinterval()
    sys.setswitchinterval(FORK_SWITCH_INTERVAL_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(previous_interval)
        # The kernel lists a thread briefly after `join` returns, which would rule out a fork.
        deadline = time.monotonic() + THREAD_EXIT_TIMEOUT_SECONDS
        while select_start_method() != "fork" and time.monotonic() < deadline:
            time.sleep(0.001)


def _serialize_job(job: _Job) -> list[bytes]:
    """Return the pickle of the function and the shared objects, then that of each chunk."""
    pickled_chunks = (serialize_value(chunk, job.shared_objects) for chunk in job.chunks)
    return [serialize_value((job.function, job.shared_objects)), *pickled_chunks]


def _deserialize_results(
    pickled_results: Iterable[bytes], shared_objects: Sequence[object]
) -> Iterator[dict[int, list[Any]]]:
    for data in pickled_results:
        with suppress(Exception):  # The parent recomputes results that it cannot unpickle.
            yield deserialize_value(data, shared_objects)


def _claim_chunk(claims: Any, index: int) -> bool:
    """Return whether chunk `index` was unclaimed. In a race, it is merely computed twice."""
    if claims[index]:
        return False
    claims[index] = True
    return True


def _run_in_parent(
    job: _Job, claims: Any, item_indexes: Iterable[int]
) -> tuple[dict[int, list[Any]], tuple[int, Exception] | None]:
    """Return the results by chunk index, and any exception with the index of its chunk."""
    results: dict[int, list[Any]] = {}
    for item_index in item_indexes:
        index, offset = divmod(item_index, len(job.chunks[0]))
        if offset == 0 and _claim_chunk(claims, index):
            results[index] = []
        if index in results:
            try:
                results[index].append(job.function(job.chunks[index][offset]))
            except Exception as error:
                claims[index:] = [True] * (len(job.chunks) - index)
                return results, (index, error)
    return results, None


def _initialize_worker(claims: Any, inherited_job: _Job | None) -> None:
    global _worker_state
    _worker_state = claims, inherited_job
    gc.set_threshold(WORKER_GC_THRESHOLD)


def _run_in_worker(pickled_function: bytes = b"", *pickled_chunks: bytes) -> bytes:
    """Return the pickled results of the chunks that this worker claims, up to its first error."""
    assert _worker_state
    claims, job = _worker_state
    function, shared_objects = (
        (job.function, job.shared_objects) if job else deserialize_value(pickled_function)
    )
    results = {}
    with suppress(Exception):  # The parent repeats the chunk, and raises the exception itself.
        for index in range(len(claims)):
            if _claim_chunk(claims, index):
                chunk = (
                    job.chunks[index]
                    if job
                    else deserialize_value(pickled_chunks[index], shared_objects)
                )
                results[index] = list(map(function, chunk))
    return serialize_value(results, shared_objects)
