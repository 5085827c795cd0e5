"""The parts of the target `augmentation`: what is added to a table, and what then learns it."""
