"""From a model's candidates to the rewrites that a user gets. All of it works on text."""
