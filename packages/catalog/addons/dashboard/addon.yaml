apiVersion: davit.dev/v1
kind: AddonDefinition
name: dashboard
version: "0.45.0"
description: Shows and edits the cluster's objects in a browser, using Headlamp.
category: Developer tools
docs: https://headlamp.dev/docs/latest/
upstream:
  repository: https://github.com/kubernetes-sigs/headlamp
  tag: v0.45.0
namespace: headlamp
images:
  Headlamp: { registry: ghcr.io, image: "headlamp-k8s/headlamp:v0.45.0" }
endpoints:
  - { name: Dashboard, service: headlamp, port: 80, scheme: http, path: / }
values:
  type: object
  additionalProperties: false
  properties:
    userRole:
      title: Role of the sign-in account
      description: >-
        What a token from "kubectl create token headlamp-user", run in the addon's namespace, may do across the cluster.
        With none there is no such account, and people bring their own tokens.
      type: string
      enum: [none, view, edit, cluster-admin]
      default: view
    serviceType:
      title: Service type
      description: Headlamp serves plain HTTP, so with NodePort or LoadBalancer tokens cross the network unencrypted.
      type: string
      enum: [ClusterIP, NodePort, LoadBalancer]
      default: ClusterIP
