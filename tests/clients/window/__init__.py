"""Tests that need a real window and real input."""
