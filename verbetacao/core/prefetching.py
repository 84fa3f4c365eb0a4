"""Make the next item of a sequence while the last one is in use, so that two cores have work."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

import django
from django.utils import translation
from django.utils.translation import gettext as _

from verbetacao.core.errors import UserError

T = TypeVar("T")
A = TypeVar("A")


def in_thread(items: Iterator[T]) -> Iterator[T]:
    """The same items, none of which may be None. A thread helps when one side mostly runs outside Python."""
    language = translation.get_language()

    def make_next() -> T | None:
        with translation.override(language):
            return next(items, None)

    with ThreadPoolExecutor(1) as thread:
        next_item = thread.submit(make_next)
        while (item := next_item.result()) is not None:
            next_item = thread.submit(make_next)
            yield item


class SecondProcess:
    """For when both sides run Python. It takes half a second to start, so enter it before it is needed."""

    def __enter__(self) -> Self:
        # Workers have threads, so they must not fork.
        context = multiprocessing.get_context("spawn")
        self._pipe, child_pipe = context.Pipe()
        self._process = context.Process(target=_run_in_child, args=(child_pipe, translation.get_language()))
        with child_pipe:
            self._process.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def run(self, make: Callable[[A], Iterator[T]], argument: A) -> Iterator[T]:
        """The items of `make(argument)`, which has no database. It stays one item ahead, so memory stays flat."""
        with _reporting_a_dead_child():
            self._pipe.send((make, argument))
        while True:
            with _reporting_a_dead_child():
                item = self._pipe.recv()
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item


@contextmanager
def _reporting_a_dead_child() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise UserError(_("A process that was helping with it stopped. Run it again.")) from error


def _run_in_child(pipe: "Connection[Any, Any]", language: str) -> None:
    # The parent ends this process. If the parent is killed, the broken pipe does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    django.setup()
    with suppress(EOFError, ConnectionError), translation.override(language):
        make, argument = pipe.recv()
        try:
            for item in make(argument):
                pipe.send(item)
        except (UserError, OSError) as error:
            pipe.send(error)
        pipe.send(None)  # marks the end
