"""Quality control: agreement, reviewers' decisions, known answers and likely errors."""
