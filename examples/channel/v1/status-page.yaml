apiVersion: apps/v1
kind: Deployment
metadata:
  name: status-page
  namespace: kube-public
  labels:
    addon.kops.k8s.io/name: status-page.example.com
    app.kubernetes.io/managed-by: kops
spec:
  replicas: 1
  selector:
    matchLabels:
      app: status-page
  template:
    metadata:
      labels:
        app: status-page
    spec:
      containers:
        - name: web
          image: docker.io/nginxinc/nginx-unprivileged:1.27-alpine
          ports:
            - containerPort: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: status-page-banner
  namespace: kube-public
  labels:
    addon.kops.k8s.io/name: status-page.example.com
    app.kubernetes.io/managed-by: kops
data:
  text: The status page is in beta.
