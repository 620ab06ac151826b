"""Named-entity recognition on files: formats, models, scores and corpus quality."""
