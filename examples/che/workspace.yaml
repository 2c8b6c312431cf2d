# Stands for one running workspace. While it exists, the CheCluster "demo" cannot be deleted.
apiVersion: v1
kind: ConfigMap
metadata:
  name: first-workspace-route
  namespace: che-example
  labels:
    app.kubernetes.io/name: demo
    app.kubernetes.io/part-of: che.eclipse.org
    app.kubernetes.io/component: gateway-config
