"""Train, study and use a diverse paraphraser."""
