"""The process around a command: its streams, its log, and an error as one line."""

import atexit
import gc
import io
import logging
import os
import re
import signal
import sys

import typer
from tqdm.contrib.logging import logging_redirect_tqdm

from dpage.cli.output import leads, log
from dpage.errors import DpageError

# torch and CTranslate2 raise a plain RuntimeError for this, so only its message tells.
OUT_OF_MEMORY = re.compile(r"(?i)(out of|(can't|cannot|failed to) allocate|not enough) memory")


def run(app: typer.Typer) -> None:
    # Importing torch creates a million objects, and collecting among them costs a second a command.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO if leads() else logging.ERROR)
    log.propagate = False
    try:
        with logging_redirect_tqdm([log]):
            app(prog_name="dpage")
    except SystemExit as end:
        if end.code == 128 + signal.SIGINT:
            log.error("dpage: interrupted; the same command goes on from any checkpoint")
        if isinstance(end.__context__, BrokenPipeError):  # which typer would pass over in silence
            _end_on(end.__context__)
        raise
    except DpageError as error:
        sys.exit(f"dpage: {error}")
    except OSError as error:
        _end_on(error)
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not OUT_OF_MEMORY.search(str(error)):
            raise
        sys.exit("dpage: out of memory; try a smaller batch, beam or model, or fewer patterns")
    except ModuleNotFoundError as error:
        sys.exit(f"dpage: {error.name} is not installed; it comes with dpage's extra [workflow]")


def _end_on(error: OSError) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting would flush again
    sys.exit(f"dpage: {error.filename or 'writing'}: {error.strerror or error}")
