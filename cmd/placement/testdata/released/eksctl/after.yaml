apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups:
  - name: general
    instanceType: m5.2xlarge
    availabilityZones: [a]
    minSize: 1
    maxSize: 10
    labels: {role: general}
nodeGroups:
  - name: batch
    instanceType: c5.large
    desiredCapacity: 2
    labels: {role: batch}
    taints: {batch: "only:NoSchedule"}
