{{- $name := printf "%s:%s" .Release.Namespace .Release.Name | quote }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" .Release.Name "namespace" .Release.Namespace) | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "davit.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
# Davit's own records, and impersonation. It holds no right on any addon's objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
rules:
  - { apiGroups: [""], resources: [users, groups], verbs: [impersonate] }
  - { apiGroups: [davit.dev], resources: [addons], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [davit.dev], resources: [addons/status], verbs: [patch] }
  - { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch] }
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [addons.davit.dev]
    verbs: [get, create, patch]
  - { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system, davit-system], verbs: [get] }
  - { apiGroups: [""], resources: [events], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects: {{ $subjects }}
{{- range list .Release.Namespace "davit-system" | uniq }}
---
# The server's records are in its own namespace; revisions and the addons' Leases are in davit-system.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: {{ $name }}, namespace: {{ quote . }} }
rules:
  - { apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, patch, delete] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, patch, delete] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: {{ $name }}, namespace: {{ quote . }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects: {{ $subjects }}
{{- end }}
