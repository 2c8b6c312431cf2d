apiVersion: davit.dev/v1
kind: AddonDefinition
name: quota
version: 1.0.0
description: Gives a team a namespace with limits on CPU, memory and pods.
category: Policy
docs: https://kubernetes.io/docs/concepts/policy/resource-quotas/
namespace: team
values:
  type: object
  additionalProperties: false
  properties:
    cpu:
      title: CPU
      description: What all pods together may request, such as 4 or 500m.
      type: string
      pattern: '^[0-9]+(\.[0-9]+|m)?$'
      default: "4"
    memory:
      title: Memory
      description: What all pods together may request, such as 8Gi.
      type: string
      pattern: '^[0-9]+(Mi|Gi|Ti)$'
      default: 8Gi
    pods:
      title: Pods
      description: How many pods may exist at once.
      type: integer
      minimum: 1
      default: 20
    defaultRequests:
      title: Default requests
      description: Give small requests to containers that state none. The quota refuses them otherwise.
      type: boolean
      default: true
    owner:
      title: Owner
      description: Whom to ask about this namespace.
      type: string
