{{- define "klaxon.name" -}}
{{- ternary .Release.Name (printf "%s-klaxon" .Release.Name) (contains "klaxon" .Release.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "klaxon.selector" -}}
app.kubernetes.io/name: klaxon
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "klaxon.metadata" -}}
name: {{ include "klaxon.name" . }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "klaxon.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
