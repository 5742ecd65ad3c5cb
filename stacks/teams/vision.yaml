# A team on GKE. Its pools and share are made once, by the `platform` stack, whose outputs are pasted here.
defaults:
  cluster: {kind: gke, name: research, location: us-central1-a, project: acme-ml}
  pools:
    a100: {existing: a100-2edc0478, gpu: a100-40gb, gpusPerNode: 4, machineType: a2-highgpu-4g, maxNodes: 4, spot: true}
  storage: {kind: nfs, server: 10.0.0.2, path: /trainstack}
  job:
    image: ghcr.io/acme/trainer:1.4
    code: trainer
    retries: 1
  tensorboard: {domain: vision.ml.example.com, ingressClass: traefik, tls: {issuer: letsencrypt}}
limits:
  gpus: 8
  gpuTypes: [a100-40gb]
  costPerHour: 30
  timeout: 2d
  registries: [ghcr.io/acme]
  login: true
