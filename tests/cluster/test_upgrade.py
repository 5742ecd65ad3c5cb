import pytest

from tests.cluster.stacks import ClusterStack
from tests.stored import releases


@pytest.mark.parametrize("file", releases.recorded("cluster"), ids=lambda file: file.parent.name)
def test_stored_state_previews_with_no_replacement(tmp_path, cluster, file, request):
    stack = ClusterStack(tmp_path, cluster, releases.NAME)
    releases.restore(stack, file)
    # A preview tries each update on the server, which needs the namespace.
    namespace = f"{stack.project}-{stack.site_id}"
    cluster.kubectl("create", "namespace", namespace)
    request.addfinalizer(lambda: cluster.kubectl("delete", "namespace", namespace, "--wait=false"))
    releases.assert_preview_only_updates(stack)
