# The defaults are in ../library/values.yaml, and the `global` values in ../grantha/values.yaml.
resources:
  requests: { cpu: 250m, memory: 512Mi }
  limits: { cpu: 2, memory: 2Gi }
scratchSize: 10Gi # a dry run copies the log
desk:
  tokensSecret: "" # its key `tokens` holds name:role:token, parted by commas
schedules: # in UTC; an empty one is off
  audit: "0 2 * * *"
  reharvest: "30 2 * * *"
