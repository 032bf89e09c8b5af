"""What an algorithm learns: a `Predictor`, and the `Findings` that it can show."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from milkit.data.dataset import Dataset
from milkit.typing import Floats, Ints


@dataclass(kw_only=True)
class Findings:
    """What a predictor can tell a person. Every part is optional.

    A predictor gives these in the standardised features that it saw. `Estimator.findings` returns
    them in the user's own features and units.

    Attributes
    ----------
    notes
        Sentences on what the algorithm chose, such as a reduced basis.
    importance : (features,)
        Each feature's share in the model.
    concept, tolerance : (features,)
        The ideal instance, and how far each feature alone may stray before affinity halves.
    history : (starts, rounds)
        The objective of each start after each round; NaN once the start has stopped.
    features : (chosen,)
        The columns that feature selection chose, best first.
    kept, kept_instances
        The ids of the training bags that the model keeps and, for a table, their rows.
    growth : (steps, 2)
        Subset size and training accuracy, as a selector added bags.
    """

    notes: list[str] = field(default_factory=list)
    importance: Floats | None = None
    concept: Floats | None = None
    tolerance: Floats | None = None
    history: Floats | None = None
    features: Ints | None = None
    kept: list[str] | None = None
    kept_instances: Floats | None = None
    growth: Floats | None = None


class Predictor(ABC):
    """A fitted rule for two classes or for real labels, on standardised data.

    Subclasses are dataclasses, which is how they are saved. A field may hold an array, a number,
    text, a Dataset, a component, a fitted Estimator, another dataclass, or a list of these.
    Naming an array's axes, as in ``Annotated[Floats, "starts", "features"]``, has them checked
    against each other when a model file is opened.
    """

    @abstractmethod
    def scores(self, data: Dataset) -> Floats:
        """Score each bag: above 0 for the positive class, or a real label on the 0-to-1 scale."""

    def instance_scores(self, data: Dataset) -> Floats:
        """Score each instance; by default, as if it were a bag of its own."""
        return self.scores(data.as_table())

    def findings(self) -> Findings:
        """Say what was learnt."""
        return Findings()
