"""From a trained network to K outputs for each source."""
