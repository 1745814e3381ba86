apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: orders
spec:
  instances: 2
  storage: {size: 20Gi}
  affinity:
    nodeSelector: {tier: batch}
