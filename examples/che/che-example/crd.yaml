# Only the fields that Davit's reconciler uses. Never apply this where Eclipse Che is installed: it has its own CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: checlusters.org.eclipse.che
spec:
  group: org.eclipse.che
  scope: Namespaced
  names: { kind: CheCluster, plural: checlusters, singular: checluster }
  versions:
    - name: v2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - { name: Phase, type: string, jsonPath: .status.chePhase }
        - { name: Base domain, type: string, jsonPath: .status.workspaceBaseDomain }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                networking:
                  type: object
                  properties:
                    hostname: { type: string }
                    domain: { type: string }
                components:
                  type: object
                  properties:
                    cheServer:
                      type: object
                      properties:
                        extraProperties:
                          type: object
                          additionalProperties: { type: string }
            status:
              type: object
              properties:
                chePhase: { type: string }
                gatewayPhase: { type: string }
                workspaceBaseDomain: { type: string }
                cheURL: { type: string }
                reason: { type: string }
                message: { type: string }
