apiVersion: davit.dev/v1
kind: AddonDefinition
name: istio-base
description: The resource definitions that Istio needs.
category: Networking
docs: https://istio.io/latest/docs/setup/install/helm/
namespace: istio-system
chart:
  repository: https://blob.istio.io/istio-release/charts
  name: base
  version: 1.31.3
