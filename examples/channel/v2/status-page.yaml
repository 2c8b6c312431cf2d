apiVersion: apps/v1
kind: Deployment
metadata:
  name: status-page
  namespace: kube-public
  labels:
    addon.kops.k8s.io/name: status-page.example.com
    app.kubernetes.io/managed-by: kops
spec:
  replicas: 2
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
          image: docker.io/nginxinc/nginx-unprivileged:1.28-alpine
          ports:
            - containerPort: 8080
