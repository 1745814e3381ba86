---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: pools.example.com
spec:
  group: example.com
  names:
    kind: Pool
    listKind: PoolList
    plural: pools
    singular: pool
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: A Pool is a group of nodes with the same taints.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which nodes get which taints.
            properties:
              nodes:
                description: Nodes selects the nodes of the pool.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              startupTaints:
                description: StartupTaints are set once, for an agent on the node
                  to remove.
                items:
                  description: |-
                    A Taint marks a node so that only pods that tolerate it go there. Its
                    identity is its key and effect: a node has at most one value for each.

                    The zero Taint is invalid. Taints can be compared with ==.
                  properties:
                    effect:
                      description: |-
                        Effect is what happens to pods that do not tolerate the taint. NoSchedule
                        keeps new pods off the node, PreferNoSchedule does so if another node will
                        do, and NoExecute also evicts running pods.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: |-
                        Key names the taint. It has the syntax of a label's key, such as
                        "example.com/gpu".
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      type: string
                    value:
                      description: Value has the syntax of a label's value, and may
                        be empty.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                x-kubernetes-list-type: map
              taints:
                description: Taints are kept on the nodes.
                items:
                  description: |-
                    A Taint marks a node so that only pods that tolerate it go there. Its
                    identity is its key and effect: a node has at most one value for each.

                    The zero Taint is invalid. Taints can be compared with ==.
                  properties:
                    effect:
                      description: |-
                        Effect is what happens to pods that do not tolerate the taint. NoSchedule
                        keeps new pods off the node, PreferNoSchedule does so if another node will
                        do, and NoExecute also evicts running pods.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: |-
                        Key names the taint. It has the syntax of a label's key, such as
                        "example.com/gpu".
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      type: string
                    value:
                      description: Value has the syntax of a label's value, and may
                        be empty.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                x-kubernetes-list-type: map
            required:
            - nodes
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name is part of an annotation's key, so it may have 63 characters
            at most
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
