"""milkit's three HDF5 formats, written atomically and opened with care."""
