{{- define "app.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "app.metadata" -}}
name: {{ .Release.Name | trunc 52 }}
labels:
  {{- include "app.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "app.pod" -}}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
containers:
  - name: app
    image: {{ .Values.image }}:{{ .Chart.AppVersion }}
    envFrom:
      - configMapRef: {name: {{ .Release.Name }}}
    resources:
      {{- toYaml .Values.resources | nindent 6 }}
{{- end }}
