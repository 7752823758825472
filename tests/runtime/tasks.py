"""Picklable tasks for the pool's tests. File barriers, not delays, synchronize the workers."""

import os
import signal
import struct
import time
from multiprocessing import parent_process
from pathlib import Path
lazy from multiprocessing.connection import Connection

from stepkey.errors import InputError
from stepkey.runtime import pool

TIMEOUT_SECONDS = 120
PROCESS_COUNT = 3


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline, f"{predicate} is still false after {TIMEOUT_SECONDS} s"
        time.sleep(0.01)


def list_pids():
    return [int(path.stem) for path in Path().glob("*.pid")]


def wait_for_all_processes():
    Path(f"{os.getpid()}.pid").touch()
    wait_until(lambda: len(list_pids()) >= PROCESS_COUNT)


def get_pid(value):
    return os.getpid()


def attach_pid(value):
    wait_for_all_processes()
    return value, os.getpid()


def fail_in_worker(failure, value):
    """Return `value` in the parent process, and simulate `failure` in a worker."""
    wait_for_all_processes()
    if parent_process():
        if failure == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if failure == "truncate":

            def send_header_and_exit(connection, _):
                os.write(connection.fileno(), struct.pack("!i", 1000))
                os.kill(os.getpid(), signal.SIGKILL)

            Connection._send_bytes = send_header_and_exit
        if failure == "raise":
            raise ZeroDivisionError
        if failure == "unpicklable":
            return lambda: value
    return value


def raise_input_error(value):
    wait_for_all_processes()
    raise InputError("missing", name=f"item {value}").with_location("exam.toml")


def block_forever(value):
    wait_for_all_processes()
    while True:
        time.sleep(0.1)


def require_workers():
    """Make this process claim no chunk, and fail if the workers leave one to it."""
    parent_pid = os.getpid()

    def map_in_worker(function, items):
        assert os.getpid() != parent_pid, f"no worker returned results for {function}"
        return map(function, items)

    pool._run_in_parent = lambda *_: ({}, None)
    pool.map = map_in_worker
    pool.MIN_SPAWN_SECONDS = 0
    pool.count_cores = lambda: 2
