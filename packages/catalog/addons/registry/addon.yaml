apiVersion: davit.dev/v1
kind: AddonDefinition
name: registry
version: "3.1.2"
description: Stores container images inside the cluster, over plain HTTP and with no sign-in.
category: Developer tools
docs: https://distribution.github.io/distribution/
upstream:
  repository: https://github.com/distribution/distribution
  tag: v3.1.2
namespace: registry
images:
  Registry: { registry: docker.io, image: "library/registry:3.1.2" }
endpoints:
  - { name: Repositories, service: registry, port: 80, scheme: http, path: /v2/_catalog }
values:
  type: object
  additionalProperties: false
  properties:
    persistent:
      title: Keep images on a volume
      description: Store images on a claim. Otherwise they are lost whenever the pod is replaced.
      type: boolean
      default: false
    storageSize:
      title: Volume size
      description: The size of the claim, such as 10Gi.
      type: string
      pattern: "^[1-9][0-9]*(Mi|Gi|Ti)$"
      default: 10Gi
    storageClassName:
      title: Storage class
      description: The class of the claim. Leave it empty for the cluster's default.
      type: string
      maxLength: 253
      pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
      default: ""
    allowDelete:
      title: Allow deleting images
      description: Let clients delete manifests and layers.
      type: boolean
      default: true
    serviceType:
      title: Service type
      description: With NodePort or LoadBalancer, anyone who can reach the address can push and pull.
      type: string
      enum: [ClusterIP, NodePort, LoadBalancer]
      default: ClusterIP
    nodePort:
      title: Node port
      description: A fixed port on every node, usually from 30000 to 32767. With 0, Kubernetes picks one.
      type: integer
      minimum: 0
      maximum: 65535
      default: 0
