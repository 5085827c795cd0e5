"""Typed, frozen settings, checked once where they enter."""
