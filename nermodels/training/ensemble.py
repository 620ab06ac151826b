"""Training `ensemble`: each of its members in turn."""

from dataclasses import replace

from nermodels.taggers.base import Tagger
from nermodels.taggers.ensemble import MEMBERS, EnsembleTagger
from nermodels.training.crf import fit_crf
from nermodels.training.neural import fit_neural
from nermodels.training.progress import report_stage
from nermodels.training.run import TrainingRun
from nermodels.vectors import text_for_vectors


def fit_ensemble(run: TrainingRun) -> EnsembleTagger:
    previous = run.warm_start.members if isinstance(run.warm_start, EnsembleTagger) else ()
    unlabelled = list(text_for_vectors(run.unlabelled))  # two members read it
    members: list[Tagger] = []
    done = 0.0
    for name, share in MEMBERS.items():
        member_run = replace(
            run,
            name=name,
            unlabelled=unlabelled,
            warm_start=next((each for each in previous if each.name == name), None),
            report=report_stage(run.report, done, done + share),
        )
        members.append(fit_crf(member_run) if name == "crf" else fit_neural(member_run))
        done += share
    return EnsembleTagger(run.name, run.labels, members)
