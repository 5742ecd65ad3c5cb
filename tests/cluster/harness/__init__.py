"""A real one-node Kubernetes for tests, which needs neither Docker nor an image registry.

`lifecycle` starts a `supervisor`, which runs `node` in namespaces of its own. Tests use `Cluster`.
"""
