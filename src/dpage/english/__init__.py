"""The ready model `english`: its weights, and how they are made and scored."""
