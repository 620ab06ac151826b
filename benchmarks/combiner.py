"""Fit the weights with which the lexicon and the models are combined.

Each corpus's training split is replayed. At every retraining, some of its dev split is shown to the
project as it then stands, and only those sentences' answers fit the weights.

    python -m benchmarks.combiner [--model none]
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from benchmarks.corpora import CHINESE, load_corpus
from nermodels import suggestions
from nermodels.simulation.project import SimulatedProject
from nermodels.spans import overlap
from nermodels.suggestions.combine import average
from nermodels.suggestions.features import FEATURES, span_features
from nermodels.suggestions.retraining import DEFAULT_MODEL

HIDDEN = 24


def examples(corpus, model):
    """Yield the network's name, features and outcomes for each dev sentence that is shown."""
    draw = random.Random(0)
    project = SimulatedProject(
        [record.text for record in corpus.train], order="shuffled", model=model, seed=0
    )
    for index in project.queue():
        project.accept(index, corpus.train[index].markup)
        # The early part is short, but it is where every project begins.
        shown = draw.sample(corpus.dev, 3 if len(project.training_records) < 200 else 1)
        for record in shown:
            text, lexicon, by_network = record.text, project.lexicon, {"lexicon": {}}
            if project.served:
                pooled = average(project.model_proposals([text])[0])
                by_network["models"] = {each.span: each.confidence for each in pooled}
            for name, predicted in by_network.items():
                matched = lexicon.matches(text)
                spans, features = span_features(text, lexicon, predicted, matched=matched)
                yield name, features, [outcome(span, record.spans) for span in spans]


def outcome(span, gold):
    return 0 if span in gold else 1 if any(overlap(span, other) for other in gold) else 2


def fit(features, outcomes, *, decay=1e-3, steps=1500):
    torch.manual_seed(0)
    inputs, targets = torch.from_numpy(np.vstack(features)), torch.tensor(outcomes)
    first, last = torch.nn.Linear(FEATURES, HIDDEN), torch.nn.Linear(HIDDEN, 3)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), last)
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(len(targets), (512,))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(inputs[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    arrays = first.weight.T, first.bias, last.weight.T, last.bias
    return [(array.detach().double().numpy().round(3) + 0.0).tolist() for array in arrays]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    model = parser.parse_args().model
    features, outcomes = defaultdict(list), defaultdict(list)
    for corpus in map(load_corpus, CHINESE):
        for name, rows, answers in examples(corpus, None if model == "none" else model):
            features[name].append(rows)
            outcomes[name] += answers
    weights = {name: fit(features[name], outcomes[name]) for name in features}
    path = Path(suggestions.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Fitted {path.name} to", {name: len(each) for name, each in outcomes.items()}, "spans")


if __name__ == "__main__":
    main()
