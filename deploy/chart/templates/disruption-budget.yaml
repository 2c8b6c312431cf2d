apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "davit.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "davit.selector" . | nindent 6 }}
