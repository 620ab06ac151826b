"""A network's first weights: character vectors, or an earlier model's."""

import numpy as np
import torch

from nermodels.messages import UserError
from nermodels.networks.network import Network
from nermodels.taggers.arrays import Ints
from nermodels.taggers.network_inputs import TEMPLATES, Vocabularies
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.neural_configs import NeuralConfig
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.templates import feature_keys
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import UNKNOWN, Vocabulary
from nermodels.training.run import TrainingRun
from nermodels.vectors import WIDTH, Vectors, read_vectors, train_vectors

#: Text that yields vectors for fewer characters than this is too short to learn from.
FEWEST_CHARACTERS = 20
#: The vocabulary of each embedding table, by the name of its weights.
_TABLES = {"chars.weight": "chars", "cues.weight": "cues", "word_attention.words.weight": "words"}


def char_vectors(run: TrainingRun, config: NeuralConfig) -> Vectors | None:
    """Read the given word2vec file, or else train vectors on the unlabelled text."""
    if config.vectors == "none":
        return None
    if run.vectors:
        return read_vectors(run.vectors)
    vectors = train_vectors(run.unlabelled, seed=run.seed)
    if len(vectors.characters) >= FEWEST_CHARACTERS:
        return vectors
    if config.vectors == "required":
        raise UserError(
            f"{run.name} needs character vectors, and there is too little unlabelled text to "
            "train them on. Add more, or choose another model.",
            f"{run.name} 需要字向量，但未标注文本太少，无法训练。"
            "请补充未标注文本，或改用其他模型。",
        )
    return None


def char_width(vectors: Vectors | None, previous: NeuralTagger | None) -> int:
    if previous and "chars.weight" in previous.weights:
        return int(previous.weights["chars.weight"].shape[1])
    return int(vectors.values.shape[1]) if vectors else WIDTH


def known_chars(vectors: Vectors | None, previous: NeuralTagger | None) -> Ints:
    """The vocabulary keys of the characters that start with an embedding."""
    if previous:
        return previous.vocabularies.chars.keys
    batch = TextBatch([vectors.characters if vectors else ""])
    keys: Ints = feature_keys(TEMPLATES["chars"], batch, {"char": batch.codes})[0]
    return keys


@torch.no_grad()
def copy_char_vectors(network: Network, chars: Vocabulary, vectors: Vectors) -> None:
    assert network.chars is not None
    centred = vectors.values - vectors.values.mean(0)
    scaled = centred / (centred.std() + 1e-9) * network.chars.weight.std().item()
    network.chars.weight[chars.rows(known_chars(vectors, None))] = torch.from_numpy(scaled).float()


def copy_previous_weights(
    network: Network, vocabularies: Vocabularies, tags: TagSet, previous: NeuralTagger
) -> None:
    """Copy every weight, matching table rows by their keys and tags by their names."""
    shared = [name for name in tags.names if name in previous.tags.names]
    now, then = ([each.names.index(name) for name in shared] for each in (tags, previous.tags))
    for name, parameter in network.state_dict().items():
        new, old = parameter.numpy(), previous.weights[name]
        if table := _TABLES.get(name):
            keys = getattr(vocabularies, table).keys
            rows = getattr(previous.vocabularies, table).rows(keys)
            new[1:][rows != UNKNOWN], new[UNKNOWN] = old[rows[rows != UNKNOWN]], old[UNKNOWN]
        elif name == "transitions":
            new[np.ix_(now, now)] = old[np.ix_(then, then)]
        elif name.startswith("out."):
            new[now] = old[then]
        else:
            new[:] = old
