apiVersion: davit.dev/v1
kind: AddonDefinition
name: amd-gpu-device-plugin
version: "1.31.0.2"
description: Offers AMD GPUs to pods as the amd.com/gpu resource.
category: Hardware
docs: https://github.com/ROCm/k8s-device-plugin#readme
upstream:
  repository: https://github.com/ROCm/k8s-device-plugin
  tag: v1.31.0.2
kubernetesVersion: ">=1.18"
namespace: kube-system
images:
  AmdDevicePlugin: { registry: docker.io, image: "rocm/k8s-device-plugin:1.31.0.2" }
values:
  type: object
  additionalProperties: false
  properties:
    nodeSelector:
      title: Node selector
      description: Labels that a node must have to run the plugin. The image runs only on amd64.
      type: object
      additionalProperties: { type: string }
      default: { kubernetes.io/arch: amd64, kubernetes.io/os: linux }
    tolerations:
      title: Tolerations
      description: Taints that do not keep the pods off a node.
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          key: { title: Key, type: string }
          operator: { title: Operator, type: string, enum: [Equal, Exists] }
          value: { title: Value, type: string }
          effect: { title: Effect, type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute] }
      default:
        - { key: CriticalAddonsOnly, operator: Exists }
