import pytest

from tests.support.stack import Stack


@pytest.fixture
def stack(tmp_path):
    made = Stack(tmp_path)
    yield made
    made.destroy()
