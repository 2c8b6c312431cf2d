apiVersion: davit.dev/v1
kind: AddonDefinition
name: metallb
description: Gives LoadBalancer Services an address on clusters that have no cloud to do it.
category: Networking
docs: https://metallb.io/
namespace: metallb-system
chart:
  repository: https://metallb.github.io/metallb
  name: metallb
  version: 0.16.1
