"""The experiments that use the paraphraser, one to a folder, and the workflow that runs them."""
