"""The queue, annotations, decisions and the rule that accepts spans."""
