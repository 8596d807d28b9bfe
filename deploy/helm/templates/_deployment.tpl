{{/* One workload. Takes root, component, values (the workload's own) and args (its command). */}}
{{- define "windrow.deployment" -}}
{{- $all := .root.Values }}
{{- $name := include "windrow.name" .root }}
{{- $watches := eq .component "timeline-service" }}
{{- $signs := and $watches $all.secrets.signing }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "windrow.metadata" . | nindent 2 }}
spec:
  {{- if not (and (eq .component "executor") $all.autoscaling.enabled) }}
  replicas: {{ .values.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "windrow.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "windrow.selector" . | nindent 8 }}
      annotations:
        checksum/start-settings: {{ include "windrow.startChecksum" .root | quote }}
        {{- merge (dict) $all.podAnnotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $all.serviceAccount.name | default (printf "%s-services" $name) }}
      automountServiceAccountToken: false
      # A Service's variables, such as WINDROW_MANAGER_PORT, would be read as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext: {{ toJson $all.podSecurityContext }}
      {{- with $all.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- range $field, $value := pick .values "nodeSelector" "tolerations" "affinity" }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "windrow.selector" . | nindent 14 }}
      containers:
        - name: windrow
          image: "{{ required "Set image.repository to where you pushed Windrow's image." $all.image.repository }}:{{ $all.image.tag | default .root.Chart.AppVersion }}"
          imagePullPolicy: {{ $all.image.pullPolicy }}
          args:
            {{- range .args }}
            - {{ quote . }}
            {{- end }}
            - {{ printf "--kafka=%s" (required "Set kafka.brokers to HOST:PORT." $all.kafka.brokers) | quote }}
            {{- range keys $all.settingsFiles | sortAlpha }}
            - --config=/etc/windrow/settings/{{ . }}
            {{- end }}
            - --config=/etc/windrow/settings/windrow.properties
            {{- if $all.secrets.kafka }}
            - --config=/etc/windrow/kafka/kafka.properties
            {{- end }}
          env:
            - {name: WINDROW_HTTP_HOST, value: "0.0.0.0"}
            - {name: WINDROW_HTTP_PORT, value: "8080"}
            - {name: WINDROW_TOPIC_PREFIX, value: {{ quote $all.kafka.topicPrefix }}}
            - {name: WINDROW_TOPIC_PARTITIONS, value: {{ quote $all.kafka.partitions }}}
            - {name: WINDROW_TABLE_ROOTS, value: {{ join "," $all.lakes | quote }}}
            # Workers need the lakes too, to leave alone the tables that are only observed.
            - {name: WINDROW_LAKE_ROOTS, value: {{ join "," $all.lakes | quote }}}
            {{- if $all.manager.enabled }}
            # Only the timeline service listens. The planner learns that writers use the manager.
            - {name: WINDROW_MANAGER_HOST, value: "0.0.0.0"}
            - {name: WINDROW_MANAGER_PORT, value: "9091"}
            {{- end }}
            {{- if $watches }}
            - name: WINDROW_HTTP_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ required "Set secrets.apiToken to the name of a Secret with the key 'token'." $all.secrets.apiToken | quote }}
                  key: token
            {{- end }}
            {{- if $signs }}
            - name: WINDROW_AUDIT_KEY_FILES
              value: /etc/windrow/signing/{{ join ",/etc/windrow/signing/" $all.secrets.signingKeys }}
            {{- end }}
            {{- with .values.javaOptions }}
            - {name: JAVA_OPTS, value: {{ quote . }}}
            {{- end }}
            {{- range $all.env }}
            - {{ toJson . }}
            {{- end }}
          {{- with $all.envFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            {{- if and $watches $all.manager.enabled }}
            - {name: manager, containerPort: 9091}
            {{- end }}
          # The timeline service reads the whole audit log when it starts.
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            failureThreshold: {{ ternary 360 36 $watches }}
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          {{- /* A writer fails if no pod answers it, so the manager stays ready while Kafka is away. */}}
          readinessProbe:
            httpGet: {path: {{ ternary "/health" "/ready" (and $watches $all.manager.enabled) }}, port: http}
            timeoutSeconds: 5
          resources: {{ toJson .values.resources }}
          securityContext: {{ toJson $all.securityContext }}
          volumeMounts:
            # The whole folder, since a subPath would never see a change.
            - {name: settings, mountPath: /etc/windrow/settings, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- if $all.secrets.kafka }}
            - {name: kafka, mountPath: /etc/windrow/kafka, readOnly: true}
            {{- end }}
            {{- if $signs }}
            - {name: signing, mountPath: /etc/windrow/signing, readOnly: true}
            {{- end }}
            {{- range $all.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: settings, configMap: {name: {{ $name }}-settings}}
        - {name: scratch, emptyDir: {sizeLimit: {{ quote $all.scratchSize }}}}
        {{- with $all.secrets.kafka }}
        - {name: kafka, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- if $signs }}
        - {name: signing, secret: {secretName: {{ quote $all.secrets.signing }}}}
        {{- end }}
        {{- range $all.volumes }}
        - {{ toJson . }}
        {{- end }}
{{ end }}
