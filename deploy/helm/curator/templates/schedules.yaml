{{- $commands := dict "audit" (list "audit") "reharvest" (list "reharvest" "--due" "--no-wait") }}
{{- range $task, $schedule := .Values.schedules }}
{{- if $schedule }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "grantha.name" $ }}-{{ $task }}
  labels: {{- include "grantha.labels" $ | nindent 4 }}
spec:
  schedule: {{ $schedule | quote }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      template:
        spec:
          restartPolicy: Never
          {{- include "grantha.pod" (list $ (concat (get $commands $task) (list "--author" "the nightly schedule"))) | nindent 10 }}
{{- end }}
{{- end }}
