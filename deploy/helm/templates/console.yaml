apiVersion: v1
kind: Service
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "console") | nindent 2 }}
spec:
  selector:
    {{- include "windrow.selector" (dict "root" $ "component" "timeline-service") | nindent 4 }}
  sessionAffinity: ClientIP
  ports:
    - {name: http, port: 8080, targetPort: http}
