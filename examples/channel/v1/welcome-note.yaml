apiVersion: v1
kind: ConfigMap
metadata:
  name: welcome-note
  namespace: kube-public
  labels:
    addon.kops.k8s.io/name: welcome-note.example.com
    app.kubernetes.io/managed-by: kops
data:
  text: Ask the platform team for a namespace.
