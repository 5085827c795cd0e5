"""The network, its loss, and the folder that stores it."""
