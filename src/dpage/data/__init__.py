"""From files to split pairs, token arrays and batches."""
