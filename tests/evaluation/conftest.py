import pytest
from bag_means import BagMeans

import milkit


@pytest.fixture
def data():
    return milkit.generate("planted", bags=24, bag_size=3, features=4, relevant=3)


@pytest.fixture
def fits(monkeypatch):
    """The training bags and weights of each fit of `BagMeans` in this process."""
    monkeypatch.setattr(BagMeans, "fits", [])
    return BagMeans.fits
