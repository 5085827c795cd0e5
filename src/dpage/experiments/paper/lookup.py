"""Finding the jobs that a user's own rule names."""

from typing import Any, NamedTuple

from dpage.errors import DpageError
from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.systems import System


class Lookup(NamedTuple):
    planner: Planner
    seed: int

    @classmethod
    def of(cls, params: Any, corpus: str | None, seed: int | None = None) -> "Lookup":
        if corpus and corpus not in params.data:
            raise DpageError(f"{corpus} is not a corpus; try {', '.join(params.data)}")
        planner = Planner.of(params, corpus or params.corpora[0])
        return cls(planner, params.seeds[0] if seed is None else seed)

    def model(self, name: str) -> Job:
        if not (model := self._system(name).model):
            raise DpageError(f"the system {name} has no model")
        return self.planner.train(model, self.seed)

    def outputs(self, name: str) -> Job:
        return self.planner.pick_outputs(self._system(name), self.seed)

    def _system(self, name: str) -> System:
        planner, params = self.planner, self.planner.params
        if planner.corpus.synthetic:
            every = systems.synthetic(params)
        else:
            every = systems.real(params, planner.backbone_layers)
            every += systems.outside(params, planner.name)
        if found := [system for system in every if system.name == name]:
            return found[0]
        names = ", ".join(system.name for system in every if not system.is_n_best)
        raise DpageError(f"{name} is not a system on {planner.name}; try {names}")
