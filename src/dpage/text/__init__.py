"""What is known of text without a model: its words, punctuation, conventions and edits."""
