"""Fitting and naming the features of c."""

from encdec.training.features.fit import check_fit, fit_features

__all__ = ["check_fit", "fit_features"]
