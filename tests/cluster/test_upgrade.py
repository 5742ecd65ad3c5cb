import pytest

from tests.cluster.stacks import ClusterStack
from tests.stored import releases


@pytest.mark.parametrize("file", releases.recorded("cluster"), ids=lambda file: file.parent.name)
def test_stored_state_previews_with_no_replacement(tmp_path, cluster, file):
    stack = ClusterStack(tmp_path, cluster, releases.NAME)
    releases.restore(stack, file)
    releases.assert_preview_only_updates(stack)
