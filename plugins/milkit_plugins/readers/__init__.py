"""Readers of the files that users bring."""

from milkit_plugins.readers.first import First

__all__ = ["First"]
