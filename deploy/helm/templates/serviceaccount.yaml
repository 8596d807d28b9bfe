{{- if not .Values.serviceAccount.name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "services") | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
{{- end }}
