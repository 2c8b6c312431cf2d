# The first release of the example channel. ../v2 holds the next.
kind: Addons
metadata:
  name: example
spec:
  addons:
    - name: status-page.example.com
      version: 1.0.0
      manifest: status-page.yaml
      manifestHash: a7e2cb058034fb11c91f0171117028d1a26f07f95650cccd10a3cb3db9bb7aa0
      prune:
        kinds:
          - kind: ConfigMap
            namespaces: [kube-public]
            labelSelector: addon.kops.k8s.io/name=status-page.example.com,app.kubernetes.io/managed-by=kops
    - name: node-settings.example.com
      version: 1.0.0
      manifest: node-settings.yaml
      manifestHash: 5a1556effe66a54260797b7fd795e34e744461de16509252e5a48aee82321d61
      needsRollingUpdate: workers
    - name: welcome-note.example.com
      version: 1.0.0
      manifest: welcome-note.yaml
      manifestHash: ee5a9266b86d512d228ed46b1d1a0ddd80a76b0b1d5e68a89a6a75aabab705af
