apiVersion: davit.dev/v1
kind: AddonDefinition
name: external-dns
description: Keeps a DNS provider's records in step with Services and Ingresses.
category: Networking
docs: https://kubernetes-sigs.github.io/external-dns/
namespace: external-dns
chart:
  repository: https://kubernetes-sigs.github.io/external-dns
  name: external-dns
  version: 1.23.0
