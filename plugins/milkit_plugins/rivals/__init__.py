"""The methods that the EM-DD paper compares itself with."""

from milkit_plugins.rivals.apr import APR
from milkit_plugins.rivals.bayesian_knn import BayesianKNN
from milkit_plugins.rivals.citation_knn import CitationKNN

__all__ = ["APR", "BayesianKNN", "CitationKNN"]
