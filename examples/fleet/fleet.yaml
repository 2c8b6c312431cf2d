# To try it: davit sandbox up, then davit fleet apply -f examples/fleet/fleet.yaml
apiVersion: davit.dev/v1
kind: Fleet
onFailure: rollback
stages:
  - { name: canary, clusters: [sandbox-1], soak: 2s }
  - { name: production, clusters: ["sandbox-*"], parallel: 5 }
addons:
  - addon: metrics-server
    values: { replicas: 2 }
    overrides:
      - { clusters: [sandbox-1], values: { replicas: 1 } }
  - addon: ../addons/quota
