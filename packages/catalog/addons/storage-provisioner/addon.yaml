apiVersion: davit.dev/v1
kind: AddonDefinition
name: storage-provisioner
version: "0.0.37"
description: Fills volume claims with folders on a node's own disk, using Rancher's local-path provisioner.
category: Storage
docs: https://github.com/rancher/local-path-provisioner#readme
upstream:
  repository: https://github.com/rancher/local-path-provisioner
  tag: v0.0.37
# Not upstream's local-path-storage, where kind runs a copy of its own.
namespace: storage-provisioner
enabledByDefault: true
images:
  LocalPathProvisioner: { registry: docker.io, image: "rancher/local-path-provisioner:v0.0.37" }
  # Upstream names no version, and this image runs as root on nodes, so it is held by digest.
  Helper:
    registry: docker.io
    image: "library/busybox:stable@sha256:3fbc632167424a6d997e74f52b878d7cc478225cffac6bc977eedfe51c7f4e79"
values:
  type: object
  additionalProperties: false
  properties:
    path:
      title: Folder on each node
      description: Where new volumes are made. It must be writable; existing volumes stay where they are.
      type: string
      pattern: "^(/[A-Za-z0-9_][A-Za-z0-9_.-]*)+$"
      default: /opt/local-path-provisioner
    className:
      title: Storage class name
      description: The name that claims ask for. Change it on k3s, which has a local-path class already.
      type: string
      maxLength: 253
      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
      default: local-path
    reclaimPolicy:
      title: Reclaim policy
      description: Whether a volume's folder is deleted with its claim, or retained on the node.
      type: string
      enum: [Delete, Retain]
      default: Delete
