"""Applies decoration to Kubernetes objects that have their names already."""

from typing import Any

from trainstack.plan.decoration import Decoration


def decorated(body: dict[str, Any], decoration: Decoration) -> dict[str, Any]:
    """Return the object with the decoration on its pod template, if it has one."""
    template = body.get("spec", {}).get("template")
    added = {"annotations": decoration.pod_annotations, "labels": decoration.pod_labels}
    if not template or not any(added.values()):
        return body
    metadata = template.get("metadata", {})
    merged = {key: {**values, **metadata.get(key, {})} for key, values in added.items() if values}
    template = {**template, "metadata": {**metadata, **merged}}
    return {**body, "spec": {**body["spec"], "template": template}}
