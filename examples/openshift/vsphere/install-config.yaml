# vSphere: One vCenter with one failure domain.
apiVersion: v1
metadata:
  name: virtual
baseDomain: example.com
platform:
  vsphere:
    apiVIPs: [10.0.0.5]
    ingressVIPs: [10.0.0.6]
    vcenters:
      - server: vcenter.example.com
        user: installer@vsphere.local
        password: CHANGE-ME
        datacenters: [main]
    failureDomains:
      - name: hall-1
        region: north
        zone: hall-1
        server: vcenter.example.com
        topology:
          datacenter: main
          computeCluster: /main/host/hall-1
          datastore: /main/datastore/fast
          networks: [openshift]
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
