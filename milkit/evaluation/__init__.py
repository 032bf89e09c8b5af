"""Folds, metrics, tuning and comparison."""
