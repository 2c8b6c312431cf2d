apiVersion: davit.dev/v1
kind: AddonDefinition
name: default-storageclass
version: "0.0.37"
description: Makes local-path storage the default for claims that name no storage class.
category: Storage
docs: https://kubernetes.io/docs/concepts/storage/storage-classes/#default-storageclass
upstream:
  repository: https://github.com/rancher/local-path-provisioner
  tag: v0.0.37
# It has no namespaced object, so it names a namespace that needs no creating.
namespace: kube-system
requires: [storage-provisioner]
enabledByDefault: true
exclusiveAnnotations: [storageclass.kubernetes.io/is-default-class]
values:
  type: object
  additionalProperties: false
  properties:
    className:
      title: Storage class name
      description: The name of the new default class. No other class may have it.
      type: string
      maxLength: 253
      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
      default: local-path-default
    reclaimPolicy:
      title: Reclaim policy
      description: Whether a volume's folder is deleted with its claim, or retained on the node.
      type: string
      enum: [Delete, Retain]
      default: Delete
