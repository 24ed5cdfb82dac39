{{- $author := "the nightly schedule" }}
{{- $commands := dict
  "audit" (list "audit" "--author" $author)
  "reharvest" (list "reharvest" "--due" "--no-wait" "--author" $author)
  "backup" (list "log" "export" "--dated" .Values.backupUrl) }}
{{- if and .Values.schedules.backup (not .Values.backupUrl) }}{{ fail "schedules.backup needs a backupUrl" }}{{ end }}
{{- if and .Values.backupUrl (not .Values.schedules.backup) }}{{ fail "backupUrl needs schedules.backup, or no backup is made" }}{{ end }}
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
      activeDeadlineSeconds: 21600 # or a run that hangs, or whose pod can't start, would stop all later ones
      backoffLimit: 1
      template:
        metadata:
          labels: {{- include "grantha.jobLabels" $ | nindent 12 }}
        spec:
          restartPolicy: Never
          {{- include "grantha.pod" (list $ (get $commands $task)) | nindent 10 }}
{{- end }}
{{- end }}
