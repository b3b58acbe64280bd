"""The same work for many items, on every core."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from vspace.errors import LimitError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ITEMS_AHEAD = 4
"""For each core: enough to keep it busy, and few enough to hold in memory."""

_work: Callable[[Any], Any]
"""Set only in a worker."""


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`. Only the items and the outcomes are pickled, so `work` may be a closure.

    Workers are forked. Any other way to start them would run the caller's script again, so where
    forking is not safe, this process does all the work.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    items = iter(items)
    first = list(islice(items, cores))
    if len(first) < 2 or _is_a_daemon():
        return map(work, chain(first, items))
    return _in_workers(work, chain(first, items), len(first))


def _is_a_daemon() -> bool:
    """A worker of the caller's own pool may not start workers."""
    import multiprocessing

    return multiprocessing.current_process().daemon


def _in_workers(
    work: Callable[[Item], Outcome], items: Iterator[Item], workers: int
) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (work,))
    try:
        started = (pool.submit(_do, item) for item in items)
        waiting = deque(islice(started, workers * _ITEMS_AHEAD))
        while waiting:
            outcome = waiting.popleft().result()
            waiting.extend(islice(started, 1))
            yield outcome
    except BrokenProcessPool:
        raise LimitError(
            "a worker process was stopped, perhaps for lack of memory. Nothing was written."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _do(item: Any) -> Any:
    # Ctrl-C ends the work in hand. An idle worker ignores it, or it would print a traceback.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return _work(item)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _end_with_parent() -> None:
    """If the parent is killed, its workers would wait for more items for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait(5)  # Time for a handler to clean up.
        os._exit(1)
