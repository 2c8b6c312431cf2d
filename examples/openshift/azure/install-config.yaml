# Azure: A public API with private ingress. It asks for your subscription and tenant.
apiVersion: v1
metadata:
  name: office
baseDomain: example.com
publish: Mixed
operatorPublishingStrategy:
  apiserver: External
  ingress: Internal
platform:
  azure:
    region: westeurope
    baseDomainResourceGroupName: dns
    userTags:
      team: platform
    defaultMachinePlatform:
      osDisk:
        diskEncryptionSet: { resourceGroup: keys, name: disks }
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
