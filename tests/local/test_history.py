import pytest

from tests.support.history import History


@pytest.fixture
def a_gpu(stack):
    stack.env["CUDA_VISIBLE_DEVICES"] = f"GPU-{stack.name}"
    return "    gpus: 1\n"


class TestHistory(History):
    pass
