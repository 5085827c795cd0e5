"""The kinds of job. Each has a module here, whose `run(out, **arguments)` fills a folder."""

from dataclasses import dataclass

PHASES = ("prepare", "train", "evaluate")  # the stages of dvc.yaml


@dataclass(frozen=True)
class Stage:
    # Part of each job's fingerprint. Raise it when an edit of the code changes the stage's results:
    # its jobs, and all that follow from them, then run again.
    revision: int
    root: str  # of its jobs' folders
    phase: str = "evaluate"
    network: bool = False  # runs a neural network, so takes a GPU if there is one
    resumes: bool = False  # keeps its scratch folder, to go on after a kill and as a spare copy
    on_demand: bool = False  # runs only for a job that needs it, since no result rests on it


STAGES = {
    "download": Stage(1, "downloads", "prepare", on_demand=True),
    "data": Stage(1, "data", "prepare"),
    "train": Stage(1, "models", "train", network=True, resumes=True),
    "decode": Stage(1, "outputs", network=True),
    "score": Stage(2, "scores"),
    "curve": Stage(1, "curves", network=True),
    "recover": Stage(1, "recoveries", network=True),
    "report": Stage(3, "results"),
    "english_pairs": Stage(1, "mined", "prepare"),
    "english_model": Stage(1, "ready-models", "train", network=True, resumes=True),
    "english_corrections": Stage(1, "corrected-models", "train", network=True, resumes=True),
    "english_judge": Stage(2, "judges", "train", network=True, resumes=True),
    "english_outputs": Stage(1, "rewrites", network=True),
    "english_report": Stage(2, "ready-results"),
    "pretrained_model": Stage(1, "compared-models", "train", network=True, resumes=True),
    "pretrained_candidates": Stage(1, "compared-candidates", network=True),
    "pretrained_outputs": Stage(1, "compared-outputs"),
    "pretrained_report": Stage(1, "compared-results"),
    "augmentation_draws": Stage(1, "draws", "prepare"),
    "augmentation_rewrites": Stage(1, "drawn-rewrites"),
    "augmentation_scores": Stage(1, "accuracies"),
    "augmentation_report": Stage(1, "augmentation-results"),
}
