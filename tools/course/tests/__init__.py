"""Tests that take assignments from their source to exported grades, through make."""
