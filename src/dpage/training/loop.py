"""Epochs of updates, with validation, checkpoints and an early stop."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from dpage.data.arrays import Ints, Pairs
from dpage.data.batches import epochs_ahead
from dpage.errors import DpageError
from dpage.training import processes
from dpage.training.checkpoint import Progress, load_checkpoint, save_checkpoint
from dpage.training.learner import Learner
from dpage.training.timing import steps_within

log = logging.getLogger(__name__)

LOGGED_BATCHES = 100  # the first so many have their shares recorded
READ_EVERY = 50  # steps between two looks at the loss, each of which waits for the device
REPORT_SECONDS = 300  # between two lines of progress, in a log that can show no bar

OnEpoch = Callable[[list[dict[str, Any]]], None]  # gets the records of all epochs so far


class Loop:
    def __init__(self, learner: Learner, valid: Pairs, checkpoint: Path) -> None:
        self.learner, self.valid, self.checkpoint = learner, valid, checkpoint
        self.settings = learner.settings
        weights = learner.backbone_state() if self.settings.patience else {}
        self.best = {name: weight.clone() for name, weight in weights.items()}
        self.tensors = learner.state() | {f"best.{name}": self.best[name] for name in self.best}
        self.progress = Progress()
        self.unread: list[Tensor] = []
        if checkpoint.exists():
            self.progress = load_checkpoint(checkpoint, self.tensors)
            epoch, batch = len(self.progress.epochs) + 1, self.progress.batch + 1
            log.info("resuming at epoch %d, batch %d", epoch, batch)
        self.clock = self.saved = self.reported = time.monotonic()

    def run(self, on_epoch: OnEpoch | None = None) -> Progress:
        settings, progress = self.settings, self.progress
        if settings.minutes and progress.last_step is None:
            progress.last_step = steps_within(settings.minutes, self.learner, self.valid)
            self.clock = time.monotonic()
            self._save()
        planned = epochs_ahead(self.learner.pairs, settings, len(progress.epochs))
        with _deferred_interrupt() as interrupt, closing(planned):
            while len(progress.epochs) < settings.epochs and not self._ended():
                batches = next(planned)
                self._train(batches, interrupt)
                self._close_epoch(batches[: progress.batch])
                self._save()
                if on_epoch and processes.rank() == 0:
                    on_epoch(progress.epochs)
                    self.clock = time.monotonic()  # its time is not the training's
        live = self.learner.backbone_state()
        for name, weight in self.best.items():
            live[name].copy_(weight)
        return progress

    def _ended(self) -> bool:
        patience, progress = self.settings.patience, self.progress
        stalled = patience is not None and progress.stalled(patience)
        return stalled or (progress.step == progress.last_step and not progress.batch)

    def _train(self, batches: list[Ints], interrupt: threading.Event) -> None:
        settings, progress = self.settings, self.progress
        before, steps = len(progress.epochs) * len(batches), settings.epochs * len(batches)
        if progress.last_step:
            before, steps = progress.step - progress.batch, progress.last_step
            batches = batches[: steps - before]
        with tqdm(
            desc=f"epoch {len(progress.epochs) + 1}/{settings.epochs}",
            initial=before + progress.batch,
            total=steps,
            unit="batch",
            leave=False,
            disable=None if processes.rank() == 0 and log.isEnabledFor(logging.INFO) else True,
        ) as bar:
            for rows in batches[progress.batch :]:
                done = (before + progress.batch) / steps
                self.unread.append(
                    self.learner.update(rows, progress.step, done, progress.halvings)
                )
                progress.step += 1
                progress.batch += 1
                bar.update()
                if bar.disable:
                    self._report(before + progress.batch, steps)
                # Processes must agree on when to save, so they vote only when they meet anyway.
                meeting = progress.step % READ_EVERY == 0
                if meeting:
                    self._read_losses()
                if meeting or processes.size() == 1:
                    due = time.monotonic() - self.saved >= settings.checkpoint_seconds
                    due, stop = self._anyone(due, interrupt.is_set())
                    if due or stop:
                        self._save()
                    if stop:
                        raise KeyboardInterrupt

    def _report(self, step: int, steps: int) -> None:
        if processes.rank() == 0 and time.monotonic() - self.reported >= REPORT_SECONDS:
            log.info("batch %d of at most %d", step, steps)
            self.reported = time.monotonic()

    def _anyone(self, *flags: bool) -> list[bool]:
        if processes.size() == 1:
            return list(flags)
        votes = processes.total(torch.tensor(flags, dtype=torch.int32, device=self.learner.device))
        return (votes > 0).tolist()

    def _read_losses(self) -> None:
        progress = self.progress
        tallies = processes.total(torch.stack(self.unread)).tolist() if self.unread else []
        self.unread = []
        for tally in tallies:
            self._require_finite(tally[0])
            so_far = progress.tally or [0.0] * len(tally)
            progress.tally = [a + b for a, b in zip(so_far, tally, strict=True)]
            if len(progress.batch_shares) < LOGGED_BATCHES:
                progress.batch_shares.append(shares_of(tally[1:]))
        now = time.monotonic()
        progress.seconds += now - self.clock
        self.clock = now

    def _require_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise DpageError(
                f"the loss turned {value} in epoch {len(self.progress.epochs) + 1}; no checkpoint "
                f"was overwritten; try a learning_rate below {self.settings.learning_rate}"
            )

    def _close_epoch(self, batches: list[Ints]) -> None:
        settings, progress, learner = self.settings, self.progress, self.learner
        valid_loss = learner.validate(self.valid)
        if processes.size() > 1:  # all must decide alike, whatever their devices round to
            mine = torch.tensor(valid_loss / processes.size(), device=learner.device)
            valid_loss = float(processes.total(mine))
        self._read_losses()
        self._require_finite(valid_loss)
        tokens = sum(int(learner.pairs.targets.lengths[rows].sum()) + len(rows) for rows in batches)
        rose = bool(progress.epochs) and valid_loss > progress.epochs[-1]["valid_loss"]
        number, train_loss = len(progress.epochs) + 1, progress.tally[0] / tokens
        shares = shares_of(progress.tally[1:])
        progress.epochs.append(
            {
                "epoch": number,
                "train_loss": train_loss,
                "valid_loss": valid_loss,
                "shares": shares,
                "seconds": progress.seconds - sum(epoch["seconds"] for epoch in progress.epochs),
            }
        )
        progress.batch, progress.tally = 0, []
        if progress.halvings or rose or number >= settings.halve_from:
            progress.halvings += 1
        if valid_loss == min(epoch["valid_loss"] for epoch in progress.epochs):
            live = learner.backbone_state()
            for name, weight in self.best.items():
                weight.copy_(live[name])
        done = (
            progress.step / progress.last_step if progress.last_step else number / settings.epochs
        )
        left = tqdm.format_interval(progress.seconds * (1 / done - 1))
        log.info(
            "epoch %d/%d: loss %.3f, validation %.3f, shares %s, at most %s left",
            *(number, settings.epochs, train_loss, valid_loss),
            *(" ".join(f"{share:.2f}" for share in shares), left),
        )

    def _save(self) -> None:
        self._read_losses()
        # The last update's loss was measured before it, so the weights need a look of their own.
        state = [tensor for tensor in self.learner.state().values() if tensor.is_floating_point()]
        self._require_finite(float(torch.nn.utils.get_total_norm(state)))
        if processes.rank() == 0:
            save_checkpoint(self.checkpoint, self.tensors, self.progress)
        self.saved = time.monotonic()


def shares_of(counts: list[float]) -> list[float]:
    return [round(count / sum(counts), 4) for count in counts]


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that the step under way ends and is saved."""
    interrupt = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupt
        return
    before = signal.signal(signal.SIGINT, lambda *_: interrupt.set())
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, before)
