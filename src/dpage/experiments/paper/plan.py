"""The study, as the workflow sees it."""

from dpage.experiments.experiment import Experiment
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.stages import STAGES
from dpage.experiments.paper.targets import ablations, comparison, paper, sweeps, translators

EXPERIMENT = Experiment(
    Params,
    STAGES,
    [paper.TARGET, comparison.TARGET, ablations.TARGET, sweeps.TARGET, translators.TARGET],
)
