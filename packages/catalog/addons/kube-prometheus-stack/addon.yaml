apiVersion: davit.dev/v1
kind: AddonDefinition
name: kube-prometheus-stack
description: Monitors the cluster with Prometheus, Alertmanager and Grafana.
category: Observability
docs: https://github.com/prometheus-community/helm-charts/tree/main/charts/kube-prometheus-stack
namespace: monitoring
chart:
  repository: https://prometheus-community.github.io/helm-charts
  name: kube-prometheus-stack
  version: 88.4.0
