import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(6)


@pytest.fixture
def photo(rng):
    """Noise, with the axes (y, x)."""
    return rng.integers(0, 256, (23, 37), dtype=np.uint8)
