apiVersion: davit.dev/v1
kind: AddonDefinition
name: nvidia-device-plugin
version: "0.19.2"
description: Offers NVIDIA GPUs to pods as the nvidia.com/gpu resource.
category: Hardware
docs: https://github.com/NVIDIA/k8s-device-plugin#readme
upstream:
  repository: https://github.com/NVIDIA/k8s-device-plugin
  tag: v0.19.2
namespace: kube-system
images:
  NvidiaDevicePlugin: { registry: nvcr.io, image: "nvidia/k8s-device-plugin:v0.19.2" }
values:
  type: object
  additionalProperties: false
  properties:
    failOnInitError:
      title: Fail without a GPU
      description: Crash on a node with no working GPU instead of idling. Use it with a selector for GPU nodes.
      type: boolean
      default: false
    runtimeClassName:
      title: Runtime class
      description: The class of NVIDIA's container runtime, such as nvidia on k3s. Leave it empty if that is the default.
      type: string
      maxLength: 253
      pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
      default: ""
    nodeSelector:
      title: Node selector
      description: Labels that a node must have to run the plugin.
      type: object
      additionalProperties: { type: string }
      default: { kubernetes.io/os: linux }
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
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
