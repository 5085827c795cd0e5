"""For each of the study's targets, which systems it measures on which corpora."""
