# AWS: A private cluster in subnets that exist already.
apiVersion: v1
metadata:
  name: inner
baseDomain: example.com
publish: Internal
platform:
  aws:
    region: eu-central-1
    lbType: NLB
    vpc:
      subnets:
        - id: subnet-0aaaaaaaaaaaaaaaa
          roles: [{ type: ClusterNode }, { type: BootstrapNode }, { type: ControlPlaneInternalLB }]
        - id: subnet-0bbbbbbbbbbbbbbbb
          roles: [{ type: IngressControllerLB }]
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
