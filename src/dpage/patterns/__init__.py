"""The method with no network in it: which pattern each pair trains."""
