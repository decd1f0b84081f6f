apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "klaxon.metadata" . | nindent 2 }}
data:
  klaxon.yaml: |
    {{- include "klaxon.config" . | nindent 4 }}
  {{- if or .Values.rules .Values.overrides }}
  chart.values.rules.yaml: |
    {{- pick .Values "rules" "overrides" | toYaml | nindent 4 }}
  {{- end }}
  {{- range $name, $text := .Values.ruleFiles }}
  {{ trimSuffix ".yaml" $name }}.rules.yaml: {{ toJson $text }}
  {{- end }}
