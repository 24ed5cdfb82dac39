# What to do about each is in docs/runbook.md.
groups:
  - name: grantha
    rules:
      - alert: GranthaBacklog
        expr: max by (service) (grantha_backlog) > 100
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.service }} has owed over 100 events for 30 minutes"
      # A counter is absent until it first counts, and increase() misses all that it starts with.
      - alert: GranthaErrors
        expr: >-
          sum((grantha_documents_total{result="failed"} unless grantha_documents_total offset 1h)
              or increase(grantha_documents_total{result="failed"}[1h]))
          / sum((grantha_documents_total unless grantha_documents_total offset 1h)
                or increase(grantha_documents_total[1h])) > 0.2
        labels: { severity: warning }
        annotations:
          summary: "Over 20% of the last hour's documents failed"
      - alert: GranthaConfidenceDrop
        expr: >-
          sum by (source) (increase(grantha_confidence_sum[1h])) / sum by (source) (increase(grantha_confidence_count[1h]))
          < on (source) max by (source) (grantha_usual_confidence) - 0.1
          and sum by (source) (increase(grantha_confidence_count[1h])) >= 5
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.source }} is read with less confidence than usual; it may have been redesigned"
      - alert: GranthaNotConsuming
        expr: >-
          (max by (service) (grantha_backlog) > 0
           unless sum by (service) (rate(grantha_events_total[10m])) > 0
           unless max by (service) (grantha_busy) > 0)
          or label_replace(absent(grantha_backlog), "service", "pipeline", "", "")
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.service }} is not consuming"
      - alert: GranthaDeadLetters
        expr: max by (service) (grantha_dead_letters) > 0
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.service }} has set an event aside"
      - alert: GranthaOldBackup
        expr: min(grantha_backup_age) > 2 * 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: "The last backup is over two days old"
