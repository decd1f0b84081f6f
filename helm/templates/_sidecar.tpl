{{/*
klaxon beside an API server that runs as an ordinary pod. Make this chart a dependency, set
klaxon.daemonSet.enabled to false, and in the API server's pod, after its own container:

      containers:
        - name: kube-apiserver
          ...
        {{- include "klaxon.sidecar" .Subcharts.klaxon | nindent 8 }}
      volumes:
        {{- include "klaxon.volumes" .Subcharts.klaxon | nindent 8 }}

It has no probes, and `supervise` never exits, so it cannot make the pod unready once it runs. It
has no limits either: an out-of-memory kill would take `supervise` with it.
*/}}
{{- define "klaxon.sidecar" -}}
{{- if .Values.daemonSet.enabled }}{{ fail "the sidecar needs daemonSet.enabled=false" }}{{ end -}}
- {{ include "klaxon.container" . | indent 2 | trim }}
    - mountPath: /var/log/apiserver
      readOnly: true
      {{- with .Values.sidecar.logVolume }}
      name: {{ . }}
      {{- else }}
      name: klaxon-logs
      subPathExpr: $(POD_NAMESPACE)_$(POD_NAME)_$(POD_UID) # this pod's logs and no other's
      {{- end }}
  args: [supervise, --, watch, --config, /etc/klaxon/config/klaxon.yaml, --listen, ":{{ .Values.port }}"]
  ports:
    - {name: klaxon, containerPort: {{ .Values.port }}}
  resources:
    requests: {{ toJson .Values.resources.requests }}
{{- end }}
