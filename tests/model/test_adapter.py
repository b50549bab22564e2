import numpy as np
import pytest

from trea_edge.model.adapter import Adapter, Samples, fit_adapter

START = Adapter(1.0, 0.0)


def samples(gamma, beta, seed):
    rng = np.random.default_rng(seed)
    correction = rng.normal(0, 0.5, 2000)
    return Samples(correction, gamma * correction + beta + rng.normal(0, 0.05, 2000), np.ones(2000))


def test_unshrunk_it_finds_the_true_scalars():
    fitted = fit_adapter(samples(0.4, 0.2, 0), samples(0.4, 0.2, 1), START, shrinkage=(0, 0))
    assert (fitted.gamma, fitted.beta) == pytest.approx((0.4, 0.2), abs=0.02)


def test_shrinkage_holds_it_between_the_start_and_the_truth():
    fitted = fit_adapter(samples(0.4, 0.3, 0), samples(0.4, 0.3, 1), START)
    assert 0.3 < fitted.gamma < 1 and 0 < fitted.beta < 0.2


def test_the_start_is_kept_when_validation_disagrees():
    assert fit_adapter(samples(0.2, 0.3, 0), samples(1.5, -0.3, 1), START) == START
