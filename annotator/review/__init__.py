"""Agreement, disagreements and suspected errors."""
