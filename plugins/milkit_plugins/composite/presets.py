"""Published methods that are the EM loop around a particular learner."""

from dataclasses import dataclass
from typing import Literal

from milkit.typing import Count
from milkit_plugins.composite.em import EM
from milkit_plugins.composite.learners import AnyLearner


@dataclass
class EMReGEC(EM):
    """EM around ReGEC. The parameters are those of ``em``."""

    name = "em-regec"
    tasks = ("classification",)

    learner: AnyLearner = "regec"


@dataclass
class MISVM(EM):
    """MI-SVM (Andrews, Tsochantaridis and Hofmann, 2002). The parameters are those of ``em``.

    An SVM separates one witness of each positive bag from every instance of the negative ones.
    """

    name = "misvm"
    tasks = ("classification",)

    learner: AnyLearner = "svm:C=10"
    negatives: Literal["chosen", "all"] = "all"


@dataclass
class MIRegression(EM):
    """Multiple-instance regression (Ray and Page, 2001). The parameters are those of ``em``.

    A plane is fitted to the instance of each bag that it already fits best.
    """

    name = "mi-regression"
    tasks = ("regression",)

    learner: AnyLearner = "lssvm:kernel=linear"
    pick: Literal["highest", "closest"] = "closest"
    starts: Count = 10
