apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "davit.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "davit.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "davit.selector" . | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      # A Service named "davit" would otherwise set DAVIT_PORT and the like.
      enableServiceLinks: false
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "davit.selector" . | nindent 14 }}
      containers:
        - name: davit
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args: [serve, --team, --host, 0.0.0.0{{ if .Values.readOnly }}, --read-only{{ end }}]
          env:
            {{- $oidc := .Values.oidc }}
            {{- range $name, $value := dict "NAMESPACE" .Release.Namespace "PUBLIC_URL" .Values.publicUrl "ADMIN_GROUP" .Values.adminGroup "CLUSTER_NAME" .Values.clusterName "OIDC_ISSUER" $oidc.issuer "OIDC_CLIENT_ID" $oidc.clientId "OIDC_SCOPES" $oidc.scopes "OIDC_USERNAME_CLAIM" $oidc.usernameClaim "OIDC_USERNAME_PREFIX" $oidc.usernamePrefix "OIDC_GROUPS_CLAIM" $oidc.groupsClaim "OIDC_GROUPS_PREFIX" $oidc.groupsPrefix }}
            {{- if $value }}
            - { name: DAVIT_{{ $name }}, value: {{ $value | quote }} }
            {{- end }}
            {{- end }}
            {{- with $oidc.existingSecret }}
            - name: DAVIT_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: client-secret }
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - { name: http, containerPort: 7470 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Requests still arrive until the Service has noticed that the pod is leaving.
            preStop:
              exec: { command: [sleep, "5"] }
          resources: {{ toJson .Values.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: scratch, mountPath: /tmp }
      volumes:
        - name: scratch
          emptyDir: { sizeLimit: 2Gi }
