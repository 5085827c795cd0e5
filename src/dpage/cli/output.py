"""Where the commands write: results to standard output, and all else to the log."""

import json
import logging
import os

log = logging.getLogger("dpage")


def warn(*warnings: str) -> None:
    for warning in warnings:
        log.warning("dpage: warning: %s", warning)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False)
    # JSON allows these three bare, but many readers would take them for the end of a line.
    print(text.translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}))


def leads() -> bool:
    return os.environ.get("RANK", "0") == "0"
