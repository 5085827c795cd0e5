"""Whether a rewrite keeps the meaning of its source: cheap rules first, and then a judge."""
