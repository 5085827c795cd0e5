"""The study's kinds of job. Their functions are in steps/, and their rules in workflow/rules/."""

from dpage.experiments.jobs import Stage

DOWNLOAD = Stage(
    "download",
    "paper.steps.corpora:download",
    "downloads",
    revision=1,
    phase="prepare",
    on_demand=True,
)
SPLIT = Stage(
    "split_corpus",
    "paper.steps.corpora:split",
    "data",
    revision=1,
    phase="prepare",
    hashed_as="data",
)
SYNTHESISE = Stage(
    "synthesise", "paper.steps.corpora:split", "data", revision=1, phase="prepare", hashed_as="data"
)
ENCODE = Stage(
    "encode", "paper.steps.corpora:encode", "encoded", revision=1, phase="prepare", on_demand=True
)
TRAIN = Stage(
    "train_model", "paper.steps.train:train", "models", revision=1, phase="train", hashed_as="train"
)
TIME = Stage("time_model", "paper.steps.train:time_model", "times", revision=1)
DECODE = Stage("decode", "paper.steps.decode:decode", "outputs", revision=1)
READ_OUTSIDE = Stage("read_outside", "paper.steps.outside:read_outside", "outside", revision=1)
PICK_OUTPUTS = Stage("pick_outputs", "paper.steps.score:pick_outputs", "systems", revision=1)
SCORE = Stage("score", "paper.steps.score:score", "scores", revision=3)
BERTSCORE = Stage("bertscore", "paper.steps.score:bertscore", "bertscores", revision=1)
PAIRED_TEST = Stage("paired_test", "paper.steps.score:paired_test", "paired", revision=1)
CURVE = Stage("curve", "paper.steps.curve:curve", "curves", revision=1)
RECOVER = Stage("recover", "paper.steps.recover:recover", "recoveries", revision=1)
GATHER = Stage("gather", "paper.steps.gather:gather", "measurements", revision=1)
TABLES = Stage("tables", "paper.steps.tables:tables", "tables", revision=6)
FIGURES = Stage("figures", "paper.steps.figures:figures", "figures", revision=3)
PAGE = Stage("page", "paper.steps.page:page", "pages", revision=3)

STAGES = [stage for stage in list(globals().values()) if isinstance(stage, Stage)]
