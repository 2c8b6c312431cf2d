apiVersion: v1
kind: ConfigMap
metadata:
  name: node-settings
  namespace: kube-public
  labels:
    addon.kops.k8s.io/name: node-settings.example.com
    app.kubernetes.io/managed-by: kops
data:
  max-open-files: "65536"
