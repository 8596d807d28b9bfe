{{/* Starts every object's name, and leaves room for the longest ending. */}}
{{- define "windrow.name" -}}
{{- ternary .Release.Name (printf "%s-windrow" .Release.Name) (contains "windrow" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* Takes root and component. */}}
{{- define "windrow.selector" -}}
app.kubernetes.io/name: windrow
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{/* Takes root and component. */}}
{{- define "windrow.metadata" -}}
name: {{ include "windrow.name" .root }}-{{ .component }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "windrow.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* A setting's value as text. Helm would print a large number with an exponent. */}}
{{- define "windrow.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end -}}
{{- end }}

{{/* Refuses a key of a map of settings that the chart sets from one of its own values. */}}
{{- define "windrow.checkSettings" -}}
{{- $owned := dict
  "windrow.lake.roots" "lakes" "windrow.table.roots" "lakes" "windrow.lake.observe" "observe"
  "windrow.topic.prefix" "kafka.topicPrefix" "windrow.topic.partitions" "kafka.partitions"
  "windrow.http.token" "secrets.apiToken" "windrow.audit.key.files" "secrets.signing"
  "windrow.manager.port" "manager.enabled" "windrow.manager.host" "manager.enabled"
  "windrow.http.port" "its fixed port" "windrow.http.host" "its fixed port" -}}
{{- range $key, $_ := . }}
{{- if hasKey $owned $key }}
{{- fail (printf "Remove %s from settings: the chart sets it from %s." $key (get $owned $key)) }}
{{- end }}
{{- end }}
{{- end }}

{{/* A map of settings as a properties file. */}}
{{- define "windrow.properties" -}}
{{- range $key, $value := . }}
{{- regexReplaceAll "[\\\\:= ]" $key "\\${0}" }}={{ include "windrow.text" $value | replace "\\" "\\\\" | replace "\n" "\\n" | replace "\r" "\\r" }}
{{ end }}
{{- end }}

{{/* Changes with the settings that a process reads only at its start, and so replaces the pods. */}}
{{- define "windrow.startChecksum" -}}
{{- $lines := list (include "windrow.properties" .Values.settings) | concat (values .Values.settingsFiles | sortAlpha) | join "\n" }}
{{- $atStart := "(?m)^[ \\t]*(windrow\\.((kafka|topic|ingest|audit)\\.|hang\\.after|broker\\.wait|timeline\\.watch\\.list)|hoodie\\.write\\.commit\\.callback\\.).*$" }}
{{- regexFindAll $atStart $lines -1 | sortAlpha | join "\n" | sha256sum }}
{{- end }}
