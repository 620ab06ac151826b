"""Finding sentences and terms in a project's corpus, and showing one sentence's history."""
