{{- with .Values.autoscaling }}
{{- if .enabled }}
{{- if or (gt (int .maxReplicas) (int $.Values.kafka.partitions)) (gt (int .minReplicas) (int .maxReplicas)) }}
{{- fail "autoscaling.maxReplicas must lie between minReplicas and kafka.partitions, since an executor without a partition gets no task." }}
{{- end }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "windrow.metadata" (dict "root" $ "component" "executor") | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "windrow.name" $ }}-executor
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # An executor that is stopped loses the work on its task.
        scaleDown:
          stabilizationWindowSeconds: {{ .scaleDownAfterSeconds }}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ quote $.Values.kafka.brokers }}
        consumerGroup: "{{ $.Values.kafka.topicPrefix }}executor"
        topic: "{{ $.Values.kafka.topicPrefix }}tasks"
        lagThreshold: {{ quote .tasksPerExecutor }}
        offsetResetPolicy: earliest
      {{- with .authentication }}
      authenticationRef:
        name: {{ quote . }}
      {{- end }}
{{- end }}
{{- end }}
