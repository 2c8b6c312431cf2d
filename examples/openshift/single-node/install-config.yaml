# Single node: One machine with no platform integration, behind a proxy and a mirror.
apiVersion: v1
metadata:
  name: solo
baseDomain: example.com
controlPlane:
  replicas: 1
compute:
  - name: worker
    replicas: 0
networking:
  machineNetwork:
    - cidr: 10.20.0.0/24
platform:
  none: {}
proxy:
  httpsProxy: http://installer:CHANGE-ME@proxy.example.com:3128
  noProxy: .example.com
imageDigestSources:
  - source: quay.io/openshift-release-dev/ocp-release
    mirrors:
      - registry.example.com/ocp/release
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
