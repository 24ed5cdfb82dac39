global:
  scrape_interval: 15s
  evaluation_interval: 30s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: grantha
    dns_sd_configs: # finds every replica
      - names: [fetcher, extractor, resolver, voter, enricher, curator, projector]
        type: A
        port: 9464
