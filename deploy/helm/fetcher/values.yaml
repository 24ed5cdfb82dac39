# The defaults are in ../library/values.yaml, and the `global` values in ../grantha/values.yaml.
resources:
  limits: { cpu: 1, memory: 2Gi } # eight documents may be in memory at once
