apiVersion: davit.dev/v1
kind: AddonDefinition
name: kyverno
description: Checks, changes and generates objects according to policies.
category: Security
docs: https://kyverno.io/docs/
namespace: kyverno
chart:
  repository: https://kyverno.github.io/kyverno
  name: kyverno
  version: 3.9.2
