"""One module for each kind of job. With what it imports, it is the code in a fingerprint."""
