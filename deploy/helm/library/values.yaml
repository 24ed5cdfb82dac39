# The defaults of every service's chart. What the services share is under `global`: see grantha/values.yaml.
exports:
  defaults:
    replicas: 1
    settings: {} # GRANTHA_* variables for this service alone
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { cpu: 1, memory: 768Mi }
    scratchSize: 1Gi
    autoscaling: # needs grantha_backlog as an external metric
      enabled: false
      minReplicas: 1
      maxReplicas: 3
      backlogPerReplica: 200
    podAnnotations: {}
    nodeSelector: {}
    tolerations: []
    affinity: {}
