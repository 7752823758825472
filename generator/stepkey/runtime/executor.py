"""A `ProcessPoolExecutor` whose workers never outlive the parent or import its main script."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from multiprocessing import connection
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, override

LIVENESS_POLL_SECONDS = 0.2
_main_module_lock = threading.Lock()


class _ScriptlessProcess(SpawnProcess):
    """A spawned process that does not run `__main__`, which may lack a `__name__` guard."""

    @override
    def start(self) -> None:
        with _main_module_lock:
            main_module = sys.modules["__main__"]
            # Other threads can still read the module's names, but spawn finds no file to run.
            substitute = ModuleType("__main__")
            vars(substitute).update(vars(main_module), __spec__=None, __file__=None)
            sys.modules["__main__"] = substitute
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main_module


class _ScriptlessContext(SpawnContext):
    Process = _ScriptlessProcess


class WorkerPool(ProcessPoolExecutor):
    """Runs one task in each of `worker_count` workers, after `initializer(*arguments)`."""

    def __init__(
        self,
        start_method: str,
        worker_count: int,
        initializer: Callable[..., None],
        *arguments: Any,
    ) -> None:
        is_fork = start_method == "fork"
        context = multiprocessing.get_context("fork") if is_fork else _ScriptlessContext()
        super().__init__(worker_count, context, _initialize_worker, (initializer, arguments))
        self._worker_count = worker_count
        self._futures: set[Future[bytes]] = set()

    def start_tasks(self, task: Callable[..., bytes], *arguments: object) -> None:
        """Start the workers, and submit `task(*arguments)` once for each."""
        with _block_interrupts():
            for _ in range(self._worker_count):
                self._futures.add(self.submit(task, *arguments))

    def iterate_results(self) -> Iterator[bytes]:
        """Yield the result of each task that succeeds, until all finish or a worker dies."""
        sentinels = [process.sentinel for process in self._list_workers()]
        while self._futures:
            finished, self._futures = wait(self._futures, LIVENESS_POLL_SECONDS, FIRST_COMPLETED)
            # The executor does not detect a worker that dies partway through sending its result.
            if not finished and connection.wait(sentinels, timeout=0):
                return
            yield from (future.result() for future in finished if not future.exception())

    def stop_workers(self) -> None:
        """Kill and reap the workers, and join the executor's threads.

        `kill_workers` does not wait, so its threads would prevent the next pool from forking.
        """
        with _block_interrupts():
            workers = self._list_workers()
            for process in workers:
                process.kill()
            # End-of-file releases the manager thread if it is reading a truncated result.
            self._result_queue._writer.close()  # type: ignore[attr-defined]
            with suppress(RuntimeError):  # The manager thread could not be started.
                self.shutdown()
            for process in workers:
                process.join()

    def _list_workers(self) -> list[BaseProcess]:
        return list(self._processes.values())


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block SIGINT in this thread. A new worker inherits the mask, and so starts undisturbed."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(initializer: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles it, and kills the workers.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    initializer(*arguments)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
