"""One file for each baseline that the paper lacks. `systems.BASELINES` lists them."""
