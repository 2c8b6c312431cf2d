# This release upgrades the status page, prunes its banner, marks the workers and drops the welcome note.
kind: Addons
metadata:
  name: example
spec:
  addons:
    - name: status-page.example.com
      version: 2.0.0
      manifest: status-page.yaml
      manifestHash: 9d60451cf854f21acb5011218fe87061bc109e33ef46b0846c2e18a4969be891
      prune:
        kinds:
          - kind: ConfigMap
            namespaces: [kube-public]
            labelSelector: addon.kops.k8s.io/name=status-page.example.com,app.kubernetes.io/managed-by=kops
    - name: node-settings.example.com
      version: 2.0.0
      manifest: node-settings.yaml
      manifestHash: 144a6de0cf4bba6bada6dc30402e3c536436fd5ffc9d344b667ca5faeefea2c0
      needsRollingUpdate: workers
      kubernetesVersion: ">=1.24.0"
    - name: node-settings.example.com
      version: 1.1.0
      manifest: node-settings-legacy.yaml
      manifestHash: c93d25a07bd2536c8990ce75f9658d361581b61e0bc3fb311fb1ca754236c02b
      needsRollingUpdate: workers
      kubernetesVersion: "<1.24.0"
