"""Replaying a labelled corpus from an empty project, to count what labelling it would cost."""
