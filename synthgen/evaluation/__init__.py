"""Judges, protocols, tuning, sheets and plots."""
