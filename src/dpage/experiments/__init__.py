"""The experiments of params.yaml as a graph of jobs."""
