"""The networks that patterns can be put on, each with its tokens, its losses and its search."""
