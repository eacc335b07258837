"""Measuring a model on signatures whose truth is known."""
