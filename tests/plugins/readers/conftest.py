"""Fixtures for the readers' tests."""

import warnings

import pytest

import milkit


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name and read it. Its warnings are left in `read.said`."""

    def run(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", milkit.MilkitWarning)
            data = milkit.read(path, **options)
        run.said = "\n".join(str(warning.message) for warning in caught)
        return data

    return run


@pytest.fixture
def refusal(read):
    """Return the message with which `read` refuses some content."""

    def run(*arguments, **options):
        with pytest.raises(milkit.MilkitError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return run


@pytest.fixture
def bags():
    """Turn a Dataset into ``{id: (label, instances)}``."""
    return lambda data: {bag.bag_id: (bag.label, bag.instances.tolist()) for bag in data}
