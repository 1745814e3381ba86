- name: general
  labels: {role: general}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [a]}
  resources: []
  maxNodes: 3
  allocatable: {cpu: 3500m, memory: 14Gi}
  replaced: true
- name: gpu
  labels: {role: gpu}
  taints:
    - {key: gpu, value: "true", effect: NoSchedule}
    - {key: draining, effect: NoExecute}
  resources: [example.com/gpu]
  complete: true
- name: batch
  labels: {role: batch}
  taints: {batch: "yes:NoSchedule"}
  unknownLabels: ["*"]
  unknownTaints: true
