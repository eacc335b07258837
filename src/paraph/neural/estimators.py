"""scikit-learn estimators over the library. They need the `sklearn` extra; nothing imports them."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from paraph.neural.checks import Array
from paraph.neural.competitive import Competitive
from paraph.neural.network import Network
from paraph.neural.perceptron import TIE, Perceptron

__all__ = ["CompetitiveClusterer", "NetworkClassifier", "NetworkRegressor", "PerceptronClassifier"]


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `network_` is the network and `history_` the course of its training."""

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31))

    def _rows(self, x: ArrayLike) -> Array:
        check_is_fitted(self, "network_")
        return np.asarray(validate_data(self, x, reset=False))

    def _one_hot(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        rows, labels = validate_data(self, x, y)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        return rows, labels[:, None] == self.classes_


class PerceptronClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """One `Perceptron` neuron for two classes, or one for each of more."""

    def __init__(
        self,
        *,
        epochs: int = 100,
        rate: float = 0.1,
        shuffle: bool = True,
        random_state: Any = None,
    ) -> None:
        self.epochs, self.rate, self.shuffle = epochs, rate, shuffle
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, wanted = self._one_hot(X, y)
        wanted = wanted[:, 1:] if len(self.classes_) == 2 else wanted
        self.network_ = Perceptron(rows.shape[1], wanted.shape[1], seed=self._seed())
        self.history_ = self.network_.train(
            rows, wanted, epochs=self.epochs, rate=self.rate, shuffle=self.shuffle
        )
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        rows = self._rows(X)
        nets = self.network_.net_input(rows) - TIE
        return nets[:, 0] if len(self.classes_) == 2 else nets

    def predict(self, X: ArrayLike) -> Array:
        nets = self.decision_function(X)
        return np.asarray(
            self.classes_[(nets > 0).astype(int) if nets.ndim == 1 else nets.argmax(1)]
        )


class _NetworkEstimator(_Estimator):
    def __init__(
        self,
        hidden: Sequence[int] = (32,),
        *,
        activation: str = "tanh",
        epochs: int = 200,
        rate: float = 0.01,
        optimizer: str = "adam",
        batch_size: int = 200,
        weight_decay: float = 1e-4,
        random_state: Any = None,
    ) -> None:
        self.hidden, self.activation, self.epochs, self.rate = hidden, activation, epochs, rate
        self.optimizer, self.batch_size, self.weight_decay = optimizer, batch_size, weight_decay
        self.random_state = random_state

    def _fit(self, x: Array, y: Array, output: str, sample_weight: ArrayLike | None) -> Self:
        sizes = [x.shape[1], *np.atleast_1d(self.hidden), y.shape[1]]
        network = Network(
            sizes, self.activation, output, seed=self._seed(), start="glorot", dtype=np.float64
        )
        names = ("epochs", "rate", "optimizer", "batch_size", "weight_decay")
        settings = {name: getattr(self, name) for name in names}
        self.history_ = network.train(x, y, sample_weight=sample_weight, **settings)
        self.network_ = network
        return self


class NetworkClassifier(ClassifierMixin, _NetworkEstimator):  # type: ignore[misc]
    """A `Network` with a softmax output, trained on cross-entropy."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(*self._one_hot(X, y), "softmax", sample_weight)

    def predict_proba(self, X: ArrayLike) -> Array:
        rows = self._rows(X)
        return self.network_.predict(rows)

    def predict(self, X: ArrayLike) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class NetworkRegressor(RegressorMixin, _NetworkEstimator):  # type: ignore[misc]
    """A `Network` with linear outputs, trained on squared error."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, wanted = validate_data(self, X, y, multi_output=True, y_numeric=True)
        self._target_shape = wanted.shape[1:]
        return self._fit(rows, wanted.reshape(len(rows), -1), "linear", sample_weight)

    def predict(self, X: ArrayLike) -> Array:
        rows = self._rows(X)
        return self.network_.predict(rows).reshape(-1, *self._target_shape)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class CompetitiveClusterer(ClusterMixin, _Estimator):  # type: ignore[misc]
    """A `Competitive` layer. It starts from well-spread samples, so that every neuron wins some."""

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        rule: str = "nearest",
        epochs: int = 20,
        rate: float = 0.05,
        random_state: Any = None,
    ) -> None:
        self.n_clusters, self.rule, self.epochs, self.rate = n_clusters, rule, epochs, rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64)
        layer = Competitive(rows.shape[1], self.n_clusters, self.rule, seed=self._seed())
        layer.set_weights(kmeans_plusplus(rows, self.n_clusters, random_state=layer.seed)[0])
        self.history_ = layer.train(rows, epochs=self.epochs, rate=self.rate)
        self.network_, self.cluster_centers_, self.labels_ = (
            layer,
            layer.weights,
            layer.winners(rows),
        )
        return self

    def predict(self, X: ArrayLike) -> Array:
        rows = self._rows(X)
        return self.network_.winners(rows)
