"""From files and downloads to split pairs, token arrays and batches."""
