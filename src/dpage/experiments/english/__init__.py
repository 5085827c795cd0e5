"""Training the ready model and its judge, and scoring them."""
