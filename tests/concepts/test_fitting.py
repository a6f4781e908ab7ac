"""Our probe and its score against scikit-learn's."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from encdec.concepts.fitting import auc, logistic_regression


@pytest.mark.parametrize(("rows", "columns", "apart"), [(40, 300, 0.2), (300, 20, 0.3), (12, 1000, 3.0)])
def test_the_regression_is_scikit_learns(rows, columns, apart):
    labels = np.arange(rows) < rows // 3
    x = np.random.default_rng(0).normal(size=(rows, columns)) + apart * labels[:, None]
    wanted = LogisticRegression(C=0.1, class_weight="balanced", tol=1e-10, max_iter=5000).fit(x, labels)
    weights, bias = logistic_regression(x, labels, penalty=10)
    np.testing.assert_allclose(x @ weights + bias, wanted.decision_function(x), atol=0.1)


def test_the_auc_is_scikit_learns_with_ties():
    scores, labels = np.random.default_rng(0).integers(5, size=(30, 4)), np.arange(30) % 3 == 0
    assert auc(scores, labels) == pytest.approx([roc_auc_score(labels, column) for column in scores.T])
