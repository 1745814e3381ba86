- name: general
  labels: {role: general}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [a]}
  resources: []
  maxNodes: 3
  allocatable: {cpu: 8, memory: 32Gi}
- name: general
  labels: {role: general}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [b]}
  resources: []
  allocatable: {cpu: 8, memory: 32Gi}
- name: gpu
  labels: {role: gpu}
  taints: [gpu=true:NO_SCHEDULE]
  resources: [example.com/gpu]
  complete: true
---
- name: batch
  labels: {role: batch}
  taints: {batch: "yes:NoSchedule"}
  unknownLabels: [tier]
