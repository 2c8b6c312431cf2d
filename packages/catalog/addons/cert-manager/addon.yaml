apiVersion: davit.dev/v1
kind: AddonDefinition
name: cert-manager
description: Issues and renews TLS certificates, from Let's Encrypt or an authority of your own.
category: Security
docs: https://cert-manager.io/docs/
namespace: cert-manager
chart:
  repository: https://charts.jetstack.io
  name: cert-manager
  version: v1.21.1
  values:
    crds: { enabled: true }
