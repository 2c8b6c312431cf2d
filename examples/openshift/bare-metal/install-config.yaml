# Bare metal: Two nodes and an arbiter, on IPv4 and IPv6.
apiVersion: v1
metadata:
  name: rack
baseDomain: example.com
controlPlane:
  replicas: 2
arbiter:
  replicas: 1
compute:
  - name: worker
    replicas: 0
networking:
  machineNetwork:
    - cidr: 10.20.0.0/24
    - cidr: fd00:20::/64
  clusterNetwork:
    - { cidr: 10.128.0.0/14, hostPrefix: 23 }
    - { cidr: "fd00:128::/48", hostPrefix: 64 }
  serviceNetwork: [172.30.0.0/16, "fd00:30::/112"]
platform:
  baremetal:
    apiVIPs: [10.20.0.5, "fd00:20::5"]
    ingressVIPs: [10.20.0.6, "fd00:20::6"]
    hosts:
      - name: left
        role: master
        bootMACAddress: 02:00:00:00:20:0a
        bmc: { address: "ipmi://10.21.0.10", username: admin, password: CHANGE-ME }
      - name: right
        role: master
        bootMACAddress: 02:00:00:00:20:0b
        bmc: { address: "ipmi://10.21.0.11", username: admin, password: CHANGE-ME }
      - name: witness
        role: arbiter
        bootMACAddress: 02:00:00:00:20:0c
        bmc: { address: "ipmi://10.21.0.12", username: admin, password: CHANGE-ME }
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
