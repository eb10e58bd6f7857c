import pytest
from support.leases import leases

from notebound import Notebook


@pytest.fixture
def flat(tmp_path):
    return leases(tmp_path / "flat")


@pytest.fixture
def notebook(flat):
    return Notebook(flat)
