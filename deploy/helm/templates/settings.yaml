{{- include "windrow.checkSettings" .Values.settings }}
{{- if hasKey .Values.settingsFiles "windrow.properties" }}
{{- fail "Rename windrow.properties in settingsFiles: the chart writes that file from settings." }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "settings") | nindent 2 }}
data:
  windrow.properties: |
    windrow.lake.observe={{ .Values.observe }}
    {{- include "windrow.properties" .Values.settings | trimSuffix "\n" | nindent 4 }}
  {{- range $name, $text := .Values.settingsFiles }}
  {{ $name }}: {{ toJson $text }}
  {{- end }}
