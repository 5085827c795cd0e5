"""The training loop and what lets it resume."""
