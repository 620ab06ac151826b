"""The torch modules of the neural models. Only training imports them: a tagger runs in ONNX."""
