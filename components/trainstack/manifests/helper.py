"""The pod through which `cp`, `logs` and `retry` reach the volume. It is no part of the stack."""

from collections.abc import Sequence

from trainstack.manifests import images
from trainstack.manifests.job import CONTAINER
from trainstack.manifests.objects import Manifest, manifest
from trainstack.manifests.pods import container, helper_resources, mount, pod_spec
from trainstack.manifests.volume import VOLUME_NAME
from trainstack.plan.site import Site


def helper_manifest(site: Site, name: str, command: Sequence[str], volume: Manifest) -> Manifest:
    main = container(
        CONTAINER,
        images.mirrored(images.PYTHON, site.cluster.image_mirror),
        command,
        resources=helper_resources("32Mi", "1Gi"),
        volumeMounts=[mount(VOLUME_NAME, site.volume_root)],
    )
    pod = pod_spec(site, [main], [volume], restartPolicy="Never", terminationGracePeriodSeconds=2)
    return manifest(
        site, "Job", name, spec={"backoffLimit": 0, "ttlSecondsAfterFinished": 0, "template": {"spec": pod}}
    )
