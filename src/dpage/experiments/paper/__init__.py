"""The paper's tables and figures, and the targets that compare D-PAGE+ with its baselines."""
