- name: general
  labels: {role: general}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [b, c]}
  resources: []
- name: gpu
  labels: {role: gpu}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [b]}
  taints: [gpu=a100:NoSchedule]
  resources: [example.com/gpu]
- name: batch
  labels: {role: batch}
  requirements:
    - {key: topology.kubernetes.io/zone, operator: In, values: [b, c]}
  taints: [spot=true:NoExecute]
  resources: []
