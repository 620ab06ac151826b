"""Training: from labelled records to a tagger. `train.py` is the way in."""
