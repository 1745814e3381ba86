apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "app.metadata" . | nindent 2 }}
data:
  {{- range $name, $value := .Values.env }}
  {{ $name }}: {{ tpl $value $ | quote }}
  {{- end }}
