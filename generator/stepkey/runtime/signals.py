"""Defers SIGINT and SIGTERM until a critical section has finished."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def defer_signals() -> Iterator[None]:
    """Record SIGINT and SIGTERM during the body, and raise the first of them after it."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    received_signals: list[int] = []
    previous_handlers = {
        number: signal.signal(number, lambda received, _: received_signals.append(received))
        for number in ((signal.SIGINT, signal.SIGTERM) if is_main_thread else ())
    }
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
        if received_signals:
            signal.raise_signal(received_signals[0])
