"""The `LAWS` of each kind of plugin: what its contract promises, and no more."""
