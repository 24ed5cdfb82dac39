apiVersion: 1
providers:
  - { name: grantha, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
