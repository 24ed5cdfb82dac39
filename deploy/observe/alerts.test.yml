# Each alert, quiet and firing: promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - { series: 'grantha_backlog{service="extractor"}', values: '101x60' }
      - { series: 'grantha_backlog{service="voter"}', values: '100x60' }
    alert_rule_test:
      - alertname: GranthaBacklog
        eval_time: 29m
      - alertname: GranthaBacklog
        eval_time: 31m
        exp_alerts:
          - exp_labels: { severity: warning, service: extractor }
            exp_annotations: { summary: "The extractor has owed over 100 events for 30 minutes" }

  - interval: 1m
    input_series:
      - { series: 'grantha_documents_total{result="read"}', values: '0+10x120' }
      - { series: 'grantha_documents_total{result="failed"}', values: '0+2x60 123+3x59' }
    alert_rule_test:
      - alertname: GranthaErrors
        eval_time: 60m
      - alertname: GranthaErrors
        eval_time: 120m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 20% of the last hour's documents failed" }

  - interval: 1m
    input_series:
      - { series: 'grantha_documents_total{result="read"}', values: '10x200' }
      - { series: 'grantha_documents_total{result="failed"}', values: '_x90 40x110' }
    alert_rule_test:
      - alertname: GranthaErrors
        eval_time: 95m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 20% of the last hour's documents failed" }
      - alertname: GranthaErrors
        eval_time: 180m

  - interval: 1m
    input_series:
      - { series: 'grantha_usual_confidence{source="a"}', values: '0.8x120' }
      - { series: 'grantha_confidence_count{source="a"}', values: '0+10x120' }
      - { series: 'grantha_confidence_sum{source="a"}', values: '0+8x60 485+5x59' }
    alert_rule_test:
      - alertname: GranthaConfidenceDrop
        eval_time: 60m
      - alertname: GranthaConfidenceDrop
        eval_time: 120m
        exp_alerts:
          - exp_labels: { severity: warning, source: a }
            exp_annotations: { summary: "a is read with less confidence than usual; it may have been redesigned" }

  - interval: 1m
    input_series:
      - { series: 'grantha_backlog{service="voter"}', values: '5x60' }
      - { series: 'grantha_events_total{service="voter"}', values: '0+1x20 20x39' }
      - { series: 'grantha_backlog{service="extractor"}', values: '1x60' }
      - { series: 'grantha_busy{service="extractor"}', values: '1x60' }
      - { series: 'grantha_backlog{service="curator"}', values: '0x60' }
    alert_rule_test:
      - alertname: GranthaNotConsuming
        eval_time: 20m
      - alertname: GranthaNotConsuming
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, service: voter }
            exp_annotations: { summary: "The voter is not consuming" }
      - alertname: GranthaNotConsuming
        eval_time: 80m
        exp_alerts:
          - exp_labels: { severity: critical, service: pipeline }
            exp_annotations: { summary: "The pipeline is not consuming" }

  - interval: 1m
    input_series:
      - { series: 'grantha_dead_letters{service="resolver"}', values: '0 0 1 1' }
    alert_rule_test:
      - alertname: GranthaDeadLetters
        eval_time: 1m
      - alertname: GranthaDeadLetters
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, service: resolver }
            exp_annotations: { summary: "The resolver has set an event aside" }

  - interval: 1m
    input_series:
      - { series: grantha_backup_age, values: '90000 90060 180000' }
    alert_rule_test:
      - alertname: GranthaOldBackup
        eval_time: 1m
      - alertname: GranthaOldBackup
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The last backup is over two days old" }
