"""Warnings for the values in params.yaml that are set, but that the active preset does not heed."""

import subprocess
from collections.abc import Iterator

from dpage.config.unread import in_words, unread
from dpage.errors import DpageError
from dpage.experiments.layers import SYSTEM
from dpage.experiments.params import COMMAND_LINE, PARAMS, leaves, parse_params
from dpage.experiments.plan import Plan, listed
from dpage.experiments.scaffold import template

# Sections whose values count only if some job takes them.
FOR_JOBS = ("recipes.", "sizes.", "plus.", "training.", "decoding.", "data.")


def no_effect(plan: Plan) -> list[str]:
    """One line for each section that has such values."""
    losses = _losses(plan)
    edited = _edited(plan)
    # A file that serves several presets always holds values that one of them does not use, so
    # these get a warning only when they have just been edited.
    unused = []
    for place in unused_places(plan):
        if place in edited and place in plan.preset.replaced:
            losses[place] = plan.preset.replaced[place], ""
        elif place in edited and place not in losses:
            unused.append(place)
    warnings = [*_grouped(plan, losses), *_idle(plan, edited), *_refused(plan, edited)]
    if unused:
        warnings.append(f"{_subject(plan, unused)}: not used by the preset {plan.params.preset}")
    if plan.params.pin:
        warnings.append(
            f"{plan.file.where(plan.preset.place('pin'))}: pin has no effect on what runs again, "
            "since an edit of the code no longer renames a job"
        )
    return warnings


def unused_places(plan: Plan) -> list[str]:
    """Where values stand that no job of any target takes."""
    preset, params = plan.preset, plan.params
    used = _used(plan)
    keys = [key for key in preset.places if key.startswith(FOR_JOBS) and key not in used]
    if all(case.tasks for case in params.sweeps.cases.values()):
        keys.append("sweeps.tasks")
    written = [place for place, _ in leaves({"presets": plan.file.values["presets"]})]
    others = [place for place in written if not place.startswith(f"presets.{params.preset}.")]
    return [*map(preset.place, keys), *filter(_is_default, preset.replaced), *others]


def _used(plan: Plan) -> set[str]:
    return {key for job in plan.every_job() for key in job.chosen.origins.values()}


def _is_default(place: str) -> bool:
    return place.startswith("presets.") and ".defaults." in place


def _losses(plan: Plan) -> dict[str, tuple[str, str]]:
    """Each place whose value loses: the winner's place, and for what, if not for every job."""
    preset, params, used = plan.preset, plan.params, _used(plan)
    # A preset's defaults are there to be replaced, and so is all else by --config.
    losses = {
        loser: (winner, "")
        for loser, winner in preset.replaced.items()
        if not _is_default(loser) and not winner.startswith(COMMAND_LINE)
    }
    beaten = [(*pair, job) for job in plan.every_job() for pair in job.chosen.beaten]
    # The first winner is the one named, so those that a user can edit come first.
    for loser, winner, job in sorted(beaten, key=lambda one: one[1] not in preset.places):
        if loser not in preset.places:
            continue
        if winner == SYSTEM and loser.endswith(".layers"):
            winner = "depths"
        # That `plus`, an ablation or a target changes a value for its own models is their purpose.
        surprising = winner.startswith("sizes.") or loser.startswith("training.")
        if loser not in used or surprising:
            what = "Seq2Seq of other depths" if winner == "depths" else job.label.split("/")[0]
            scope = f" on {what}" * (loser in used)
            losses.setdefault(preset.place(loser), (preset.place(winner), scope))
    for title, entry in params.ablations.items():  # which may have been left with no job
        for name in entry.training.keys() & params.training.keys():
            loser = preset.place(f"ablations.{title}.training.{name}")
            losses[loser] = preset.place(f"training.{name}"), ""
    return losses


def _grouped(plan: Plan, losses: dict[str, tuple[str, str]]) -> Iterator[str]:
    groups: dict[tuple[str, str, str], dict[str, str]] = {}
    for loser, (winner, scope) in losses.items():
        sections = loser.rpartition(".")[0], winner.rpartition(".")[0], scope
        groups.setdefault(sections, {})[loser] = winner
    for (*_, scope), group in groups.items():
        winners = list(dict.fromkeys(group.values()))
        win = "wins" if len(winners) == 1 else "win"
        yield f"{_subject(plan, list(group))}{scope}: {listed(winners)} {win}"


def _subject(plan: Plan, places: list[str]) -> str:
    have = "has" if len(places) == 1 else "have"
    where = "the command line" if places[0].startswith(COMMAND_LINE) else plan.file.where(places[0])
    return f"{where}: {listed(places)} {have} no effect"


def _idle(plan: Plan, edited: set[str]) -> Iterator[str]:
    """Edited values that none of the jobs which take them reads."""
    causes: dict[str, list[str]] = {}
    for job in plan.every_job():
        origins, idle = job.chosen.origins, unread(job.chosen.values)
        for name, key in origins.items():
            if (place := plan.preset.place(key)) in edited:
                cause = {
                    plan.preset.places.get(origins.get(other, other), other): value
                    for other, value in idle.get(name, {}).items()
                }
                causes.setdefault(place, []).append(in_words(cause))
    for place, each in causes.items():
        if all(each):
            # A baseline never reads some keys, so the telling cause is that of another model.
            yield f"{_subject(plan, [place])}: {min(each, key=lambda why: why.startswith('model'))}"


def _refused(plan: Plan, edited: set[str]) -> Iterator[str]:
    """Only after an edit of the target's section, since a user may well do without the target."""
    for name, reason in plan.refusals.items():
        keys = (key for key in plan.preset.places if key.startswith(f"{name}."))
        if edited.intersection(map(plan.preset.place, keys)):
            yield f"the target {name} cannot run: {reason}"


def _edited(plan: Plan) -> set[str]:
    """What --config gives, and what differs from git's last commit, or else the shipped file."""
    path = plan.file.path
    try:
        show = ["git", "show", f"HEAD:./{path.name}"]
        text = subprocess.check_output(show, cwd=path.parent, stderr=subprocess.DEVNULL)
        before = parse_params(text.decode("utf-8-sig", "replace"), path)
    except (OSError, subprocess.CalledProcessError, DpageError):
        before = parse_params((template() / PARAMS).read_text("utf-8-sig"), path)
    old = dict(leaves(before.values))
    given = {COMMAND_LINE + key for key, _ in leaves(plan.overrides)}
    now = leaves(plan.file.values)
    return given | {place for place, value in now if place not in old or old[place] != value}
