{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "klaxon.metadata" . | nindent 2 }}
    {{- with .Values.podMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- if .Values.daemonSet.enabled }}
  selector:
    matchLabels:
      {{- include "klaxon.selector" . | nindent 6 }}
  {{- else }}
  selector: {} # every pod of the namespace that has the port
  {{- end }}
  podMetricsEndpoints:
    - port: klaxon
      interval: {{ .Values.podMonitor.interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: klaxon}
        - {action: replace, targetLabel: node, sourceLabels: [__meta_kubernetes_pod_node_name]}
{{- end }}
