# Nutanix: One Prism Element under Prism Central.
apiVersion: v1
metadata:
  name: acropolis
baseDomain: example.com
platform:
  nutanix:
    apiVIPs: [10.0.0.5]
    ingressVIPs: [10.0.0.6]
    prismCentral:
      endpoint: { address: central.example.com, port: 9440 }
      username: installer
      password: CHANGE-ME
    prismElements:
      - name: hall-1
        uuid: 11111111-1111-4111-8111-111111111111
        endpoint: { address: hall-1.example.com, port: 9440 }
    subnetUUIDs: [22222222-2222-4222-8222-222222222222]
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
