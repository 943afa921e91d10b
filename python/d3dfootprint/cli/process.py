"""Settings of the whole process: what it imports, when it collects garbage, and its signals."""

import atexit
import contextlib
import gc
import signal
import sys
import threading
from collections.abc import Iterator
from typing import NoReturn

# When a signal ends a process, a shell reports this number plus the signal's.
_SIGNAL_STATUS_BASE = 128


def tune_for_one_command() -> None:
    """Start and exit sooner. Only the program itself may do this, not a call from a library."""
    sys.meta_path.insert(0, _PandasBlocker())
    # Imports and long lists make many objects but almost no cycles, so collect rarely, and do not
    # search everything once more on the way out.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


@contextlib.contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into exceptions, so that temporary files are removed."""
    with contextlib.ExitStack() as restore:
        for number in _signals_to_handle():
            previous_handler = signal.signal(number, _exit_on_signal)
            restore.callback(signal.signal, number, previous_handler)
        yield


def _signals_to_handle() -> list[signal.Signals]:
    """Leave alone any signal that the caller ignores or handles, as `nohup` does."""
    if threading.current_thread() is not threading.main_thread():
        return []  # only the main thread may set a handler
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)
    return [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]


def _exit_on_signal(number: int, _frame: object) -> NoReturn:
    raise SystemExit(_SIGNAL_STATUS_BASE + number)


class _PandasBlocker:
    """Hides pandas, which no command needs and which takes longer to import than all of Arrow.

    If pandas is installed, Arrow imports it only to ask whether each input is a dataframe.
    """

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the command line does not use pandas", name=name)
