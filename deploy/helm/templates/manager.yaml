{{- if .Values.manager.enabled }}
{{- $pods := include "windrow.selector" (dict "root" $ "component" "timeline-service") }}
apiVersion: v1
kind: Service
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "manager") | nindent 2 }}
spec:
  selector:
    {{- $pods | nindent 4 }}
  ports:
    - {name: manager, port: 9091, targetPort: manager}
{{- with .Values.manager.allowFrom }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "manager") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- $pods | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
    - ports: [{port: manager}]
      from: {{ toJson . }}
{{- end }}
{{- end }}
