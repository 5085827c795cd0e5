"""The workflow's targets. Each has a module here that says which jobs it needs."""

from dpage.experiments.augmentation import plan as augmentation
from dpage.experiments.english import plan as english
from dpage.experiments.paper.targets import ablations, comparison, paper, sweeps, translators
from dpage.experiments.pretrained import plan as pretrained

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
