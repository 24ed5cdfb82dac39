{{- define "grantha.hardened" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* A pod's spec, ending inside its one container. Takes the chart's context, the arguments and Kafka's CA. */}}
{{- define "grantha.barePod" -}}
{{- $args := index . 1 }}
{{- $ca := index . 2 }}
{{- with index . 0 }}
{{- $global := .Values.global | default dict }}
{{- with $global.serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
automountServiceAccountToken: false
enableServiceLinks: false # a Service named grantha-something would otherwise set GRANTHA_ variables
terminationGracePeriodSeconds: 30
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
{{- with dig "image" "pullSecrets" list $global }}
imagePullSecrets:
  {{- range . }}
  - {{ kindIs "string" . | ternary (dict "name" .) . | toJson }}
  {{- end }}
{{- end }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
affinity: {{ toJson .Values.affinity }}
volumes:
  - { name: scratch, emptyDir: { sizeLimit: {{ .Values.scratchSize }} } }
  {{- with $ca }}
  - { name: kafka-ca, secret: { secretName: {{ . | quote }} } }
  {{- end }}
{{- with dig "database" "cloudSql" "instance" "" $global }}
initContainers:
  - name: cloud-sql-proxy
    restartPolicy: Always # a sidecar: it starts first, and lets a job end
    image: {{ required "set global.database.cloudSql.image" $global.database.cloudSql.image | quote }}
    args: [--port=5432, --structured-logs, --health-check, --http-address=0.0.0.0, {{ . | quote }}]
    startupProbe: { httpGet: { path: /startup, port: 9090 }, periodSeconds: 2, failureThreshold: 30 }
    resources: { requests: { cpu: 50m, memory: 64Mi }, limits: { memory: 256Mi } }
    {{- include "grantha.hardened" . | nindent 4 }}
{{- end }}
containers:
  - name: {{ .Chart.Name }}
    image: {{ printf "%s/%s:%s" (dig "image" "repository" "sangeetha-grantha" $global) .Chart.Name (dig "image" "tag" "" $global | default .Chart.AppVersion) | quote }}
    args: {{ toJson $args }}
    resources: {{ toJson .Values.resources }}
    {{- include "grantha.hardened" . | nindent 4 }}
    volumeMounts:
      - { name: scratch, mountPath: /tmp }
      {{- if $ca }}
      - { name: kafka-ca, mountPath: /etc/kafka, readOnly: true }
      {{- end }}
{{- end }}
{{- end }}

{{/* The same, ending in the variables that reach the log, the database and the blobs. */}}
{{- define "grantha.pod" -}}
{{- $args := index . 1 }}
{{- with index . 0 }}
{{- $global := .Values.global | default dict }}
{{- include "grantha.barePod" (list . $args (dig "kafka" "caSecret" "" $global)) }}
    {{- with dig "blobs" "credentialsSecret" "" $global }}
    envFrom: [{ secretRef: { name: {{ . | quote }} } }]
    {{- end }}
    env:
      {{- include "grantha.env" . | nindent 6 }}
{{- end }}
{{- end }}
