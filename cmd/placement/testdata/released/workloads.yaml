apiVersion: apps/v1
kind: Deployment
metadata: {name: in-zone-b}
spec:
  template:
    spec:
      containers: [{name: c, image: c}]
      nodeSelector: {role: general, topology.kubernetes.io/zone: b}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: in-zone-a}
spec:
  template:
    spec:
      containers: [{name: c, image: c}]
      nodeSelector: {role: general, topology.kubernetes.io/zone: a}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: large}
spec:
  template:
    spec:
      containers: [{name: c, image: c, resources: {requests: {cpu: 6}}}]
      nodeSelector: {role: general}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu}
spec:
  template:
    spec:
      containers: [{name: c, image: c}]
      nodeSelector: {role: gpu}
      tolerations: [{key: gpu, operator: Exists}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch}
spec:
  template:
    spec:
      containers: [{name: c, image: c}]
      nodeSelector: {role: batch}
      tolerations: [{key: batch, value: "yes"}]
