apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: reports
spec:
  interval: 10m
  chart:
    spec:
      chart: ./examples/cluster/charts/worker
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    tier: batch
