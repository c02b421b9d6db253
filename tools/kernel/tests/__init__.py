"""Tests against the real kernel, and in a real JupyterLab."""
