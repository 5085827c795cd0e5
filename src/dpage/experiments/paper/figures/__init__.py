"""Each figure is one function from a study to a matplotlib figure, drawn under `canvas.style`."""
