# External: A partner's platform that brings its own cloud controller.
apiVersion: v1
metadata:
  name: partner
baseDomain: example.com
platform:
  external:
    platformName: oci
    cloudControllerManager: External
# A stand-in. Yours is at https://console.redhat.com/openshift/install/pull-secret.
pullSecret: '{"auths":{"registry.example.com":{"auth":"dXNlcjpDSEFOR0UtTUU="}}}'
