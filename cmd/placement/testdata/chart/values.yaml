replicas: 1
image: example.com/app
env: {LOG_LEVEL: info, REGION: eu}
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 256Mi}
nodeSelector: {}
tolerations: []
