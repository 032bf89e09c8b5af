"""The conformance suite for plugin authors, and hypothesis strategies for their own tests.

It needs the ``testing`` extra. A plugin's whole test can be::

    def test_cauchy_conforms():
        milkit.testing.check(Cauchy())
"""

from milkit.errors import import_extra

import_extra("hypothesis", "testing")

from milkit.testing.strategies import datasets, training_sets  # noqa: E402
from milkit.testing.suite import check  # noqa: E402

__all__ = ["check", "datasets", "training_sets"]
