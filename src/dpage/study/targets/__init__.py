"""The workflow's targets. Each has a module here that says which jobs it needs."""

from dpage.study.targets import (
    ablations,
    augmentation,
    comparison,
    english,
    paper,
    pretrained,
    sweeps,
    translators,
)

MAIN = "all"

TARGETS = {
    MAIN: paper.TARGET,
    "comparison": comparison.TARGET,
    "ablations": ablations.TARGET,
    "sweeps": sweeps.TARGET,
    "translators": translators.TARGET,
    "ready": english.READY_TARGET,
    "english": english.TARGET,
    "pretrained": pretrained.TARGET,
    "augmentation": augmentation.TARGET,
}
