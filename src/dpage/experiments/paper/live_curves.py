"""A training's losses, logged with DVCLive after each epoch for `dvc plots`."""

import logging
from functools import cached_property
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

# DVC deletes what dvc.lock lacks from the folders that it owns, and it does not own logs/.
CURVES = Path("logs/training")
LOSSES = ("train_loss", "valid_loss")


class LiveCurves:
    """Call it with the record of all epochs so far. A resumed run thus writes whole curves."""

    def __init__(self, job: Path) -> None:
        self._folder, self._logged = CURVES.joinpath(*job.parts[-2:]), 0

    def __call__(self, epochs: list[dict[str, Any]]) -> None:
        if not self._live:
            return
        # No `next_step` or `end`: they signal to DVC and use git, and many jobs run side by side.
        for epoch in epochs[self._logged :]:
            self._live.step = epoch["epoch"]
            for name in LOSSES:
                self._live.log_metric(name, epoch[name])
        self._logged = len(epochs)

    @cached_property
    def _live(self) -> Any:
        if not Path(".dvc").is_dir():  # DVCLive would run `dvc init` unasked
            return None
        from dvclive.live import Live  # it takes a second, so it waits for the first epoch's end

        try:
            return Live(str(self._folder), save_dvc_exp=False, dvcyaml=None)
        except Exception as error:  # git and DVC raise their own kinds, and none may end a training
            log.warning("dpage: warning: no training curves, since DVCLive says: %s", error)
            return None
