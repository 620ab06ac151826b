"""What to suggest and when to learn. The site and the simulation both run this code."""
