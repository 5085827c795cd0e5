"""The corpora of the study: published, generated, or the user's own."""
