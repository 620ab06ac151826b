"""Training `lexicon`, which is only counting."""

from nermodels.taggers.lexicon import LexiconTagger
from nermodels.taggers.terms import Lexicon
from nermodels.taggers.text_batch import TextBatch
from nermodels.training.progress import Progress
from nermodels.training.run import TrainingRun


def fit_lexicon(run: TrainingRun) -> LexiconTagger:
    batch = TextBatch([record.text for record in run.records])
    lexicon, _ = Lexicon.learn(run.records, run.labels, batch)
    tagger = LexiconTagger(run.name, run.labels, lexicon)
    run.report(Progress(1.0, 1, dev_f1=tagger.f1(run.dev)))
    return tagger
