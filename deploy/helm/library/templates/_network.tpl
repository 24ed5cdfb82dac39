{{/* An Ingress to the chart's Service, if a host is named. */}}
{{- define "grantha.ingress" -}}
{{- if .Values.ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "grantha.name" . }}
  labels: {{- include "grantha.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls: [{ hosts: [{{ quote $.Values.ingress.host }}], secretName: {{ quote . }} }]
  {{- end }}
  rules:
    - host: {{ quote .Values.ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ include "grantha.name" . }}, port: { name: http } } }
{{- end }}
{{- end }}

{{/*
For the chart's pods, those of its jobs too. A rule with no peers admits everyone, so none is written by accident.
Ports are given by number, because some network plug-ins, such as Amazon's, have dropped rules with named ports.
*/}}
{{- define "grantha.networkPolicy" -}}
{{- $global := .Values.global | default dict }}
{{- $policy := $global.networkPolicy | default dict }}
{{- if $policy.enabled }}
{{- $isSite := eq .Chart.Name "site" }}
{{- $ingress := list }}
{{- $http := list (dict "port" 8080) }}
{{- if .Values.allowFrom }}
{{- $ingress = append $ingress (dict "ports" $http "from" .Values.allowFrom) }}
{{- else if $isSite }}
{{- $ingress = append $ingress (dict "ports" $http) }}
{{- else if (.Values.ingress | default dict).host }}
{{- fail "the NetworkPolicy would shut out the desk's Ingress: name its controller in allowFrom" }}
{{- end }}
{{- if and $policy.metricsFrom (not $isSite) }}
{{- $ingress = append $ingress (dict "ports" (list (dict "port" 9464)) "from" $policy.metricsFrom) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "grantha.name" . }}
  labels: {{- include "grantha.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "grantha.owner" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- with $ingress }}
  ingress: {{ toJson . }}
  {{- end }}
  {{- if $policy.egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range $policy.egress }}
    - {{ toJson . }}
    {{- end }}
    {{- if or (eq .Chart.Name "fetcher") (include "grantha.asksGemini" .) }}
    - ports: [{ port: 443 }{{ if eq .Chart.Name "fetcher" }}, { port: 80 }{{ end }}]
      to: # public addresses
        - ipBlock: { cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16] }
        - ipBlock: { cidr: "2000::/3" }
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
