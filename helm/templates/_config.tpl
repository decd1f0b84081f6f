{{/* The parts of klaxon.yaml. Values never pass through `tpl`, which would eat a rule's braces. */}}

{{- define "klaxon.sources" -}}
{{- if .Values.daemonSet.enabled }}
{{- range $component, $read := .Values.logs.components }}
{{- if $read }}
- path: /var/log/pods/kube-system_{{ $component }}-*/{{ $component }}/*.log
{{- end }}
{{- end }}
{{- if .Values.probe.enabled }}
- probe: {{ merge (deepCopy .Values.probe.options) (dict "url" .Values.probe.url "ca_file" "/etc/klaxon/ca/ca.crt") | toJson }}
{{- end }}
{{- else }}
- path: /var/log/apiserver/{{ if not .Values.sidecar.logVolume }}{{ .Values.sidecar.container }}/{{ end }}*.log
  component: kube-apiserver
  labels: {namespace: "${POD_NAMESPACE}", pod: "${POD_NAME}"}
  drop_labels: [source]
{{- with .Values.sidecar.probe }}
- probe: {{ toJson . }}
  labels: {namespace: "${POD_NAMESPACE}", pod: "${POD_NAME}"}
{{- end }}
{{- end }}
{{- with .Values.extraSources }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "klaxon.receivers" -}}
{{- with prepend .Values.alertmanager.urls .Values.alertmanager.url | compact | uniq }}
- alertmanager: {{ merge (dict "urls" .) $.Values.alertmanager.options | toJson }}
{{- end }}
{{- if .Values.slack.enabled }}
{{- $_ := required "slack.enabled needs existingSecret, a Secret that holds the webhook's URL" .Values.existingSecret }}
- slack: {url_file: /etc/klaxon/secrets/{{ .Values.slack.urlKey }}}
{{- with .Values.slack.match }}
  match: {{ toJson . }}
{{- end }}
{{- end }}
{{- with .Values.extraReceivers }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "klaxon.config" -}}
sources:
  {{- include "klaxon.sources" . | trim | nindent 2 }}
receivers:
  {{- include "klaxon.receivers" . | trim | default "[]" | nindent 2 }}
rule_files: ["*.rules.yaml"{{ if .Values.existingRulesConfigMap }}, "/etc/klaxon/rules/*.yaml"{{ end }}]
labels: {{ toJson .Values.labels }}
heartbeat: {{ .Values.heartbeat }}
{{- with .Values.traces }}
assume: {traces: {{ . }}}
{{- end }}
state_dir: /var/lib/klaxon
{{- end }}

{{/*
Cluster DNS is used only for a receiver that nothing else can resolve: a host that ends in .svc,
holds .svc., or has at most one dot (SERVICE or SERVICE.NAMESPACE), and that no host alias pins.
*/}}
{{- define "klaxon.needsClusterDNS" -}}
{{- $pinned := list }}
{{- range .Values.hostAliases }}{{ $pinned = concat $pinned .hostnames }}{{ end }}
{{- range regexFindAll "https?://[^/\"\\s]+" (include "klaxon.receivers" .) -1 }}
{{- $host := regexReplaceAll "^https?://(.*@)?|:[0-9]+$" . "" }}
{{- if and (regexMatch "\\.svc(\\.|$)|^[a-z0-9-]+(\\.[a-z0-9-]+)?$" $host) (ne $host "localhost") (not (has $host $pinned)) }}true{{ end }}
{{- end }}
{{- end }}
