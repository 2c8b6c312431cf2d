apiVersion: v1
kind: Namespace
metadata:
  name: che-example
---
apiVersion: org.eclipse.che/v2
kind: CheCluster
metadata:
  name: demo
  namespace: che-example
spec:
  networking:
    hostname: ide.example.com
    domain: apps.example.com
