apiVersion: v1
kind: Service
metadata:
  {{- include "davit.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "davit.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
