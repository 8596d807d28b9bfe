{{- if not .Values.lakes }}
{{- fail "Set lakes to the folders or URIs under which your tables lie." }}
{{- end }}
{{- $watch := list "timeline-service" }}
{{- range .Values.lakes }}
{{- $watch = append $watch (printf "--lake=%s" .) }}
{{- end }}
{{ include "windrow.deployment" (dict "root" $ "component" "timeline-service" "values" .Values.timelineService "args" $watch) }}

{{- range list "planner" "executor" "committer" }}
{{ include "windrow.deployment" (dict "root" $ "component" . "values" (get $.Values .) "args" (list .)) }}
{{- end }}

{{- range $name, $worker := .Values.ingest }}
{{- $args := list "ingest" (printf "--topic=%s" $worker.topic) (printf "--table=%s" $worker.table) }}
{{- with $worker.format }}
{{- $args = append $args (printf "--format=%s" .) }}
{{- end }}
{{- include "windrow.checkSettings" $worker.settings }}
{{- range $key, $value := $worker.settings }}
{{- $args = append $args (printf "--set=%s=%s" $key (include "windrow.text" $value)) }}
{{- end }}
{{ include "windrow.deployment" (dict "root" $ "component" (printf "ingest-%s" $name) "values" (mergeOverwrite (deepCopy $.Values.ingestDefaults) $worker) "args" $args) }}
{{- end }}
