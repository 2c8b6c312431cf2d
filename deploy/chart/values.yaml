# Where browsers reach Davit. Register PUBLIC_URL/auth/callback with the provider.
publicUrl: http://localhost:7470
# Who manages sources and guards, and uses cloud credentials. Write it with its prefix.
adminGroup: ""
# What the pages call the cluster that Davit runs in.
clusterName: home
readOnly: false

oidc:
  issuer: https://id.example.com
  clientId: davit
  # A Secret with the key "client-secret". Leave it empty for a public client.
  existingSecret: ""
  # Empty asks for openid and email, and for groups and offline_access where the provider has them.
  scopes: ""
  # Give these four the values that your API servers have, so that the same bindings apply.
  usernameClaim: email
  usernamePrefix: ""
  groupsClaim: groups
  groupsPrefix: ""

image:
  # Build deploy/Dockerfile and push it to a registry of yours.
  repository: davit
  # The default is the chart's appVersion.
  tag: ""
  pullSecrets: []

replicas: 2
resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 1Gi }
# More variables for the container, such as HTTPS_PROXY or cloud credentials.
env: []

serviceAccount:
  annotations: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""
