"""A tiny BERT of random weights, in a folder as a model hub would have it."""


def write_encoder(folder, text):
    """Its vocabulary is the characters of `text`."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted(set(text.lower()) - {" "})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    tokens += [f"##{each}" for each in characters if each.isascii()]
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    model = BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes))
    torch.nn.init.normal_(model.get_input_embeddings().weight)  # louder than the positions
    model.save_pretrained(folder)
    return folder
