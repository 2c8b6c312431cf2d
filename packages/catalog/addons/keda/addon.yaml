apiVersion: davit.dev/v1
kind: AddonDefinition
name: keda
description: Scales workloads on events, such as the length of a queue, and down to zero.
category: Scaling
docs: https://keda.sh/docs/
namespace: keda
chart:
  repository: https://kedacore.github.io/charts
  name: keda
  version: 2.20.2
