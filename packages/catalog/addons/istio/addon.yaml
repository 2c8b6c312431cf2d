apiVersion: davit.dev/v1
kind: AddonDefinition
name: istio
description: The control plane of the Istio service mesh.
category: Networking
docs: https://istio.io/latest/docs/setup/install/helm/
namespace: istio-system
requires: [istio-base]
chart:
  repository: https://blob.istio.io/istio-release/charts
  name: istiod
  version: 1.31.3
