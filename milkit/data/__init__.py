"""Bags, datasets, labels and scaling."""
