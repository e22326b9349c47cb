# The types of apimachinery's meta/v1 that other sources may use without defining them.
definitions:
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    description: The name, labels and other metadata that every stored object has.
    properties:
      name: {type: string, description: Unique among objects of this kind in the namespace.}
      generateName: {type: string, description: A prefix from which the server makes a name when none is given.}
      namespace: {type: string, description: The namespace of the object. Left out for cluster-wide kinds.}
      labels: {additionalProperties: {type: string}, description: Keys and values that selectors match.}
      annotations: {additionalProperties: {type: string}, description: Keys and values for tools. Selectors ignore them.}
      finalizers: {items: {type: string}, description: The object is not deleted until this list is empty.}
      ownerReferences:
        description: The object is deleted once all of these are gone.
        items: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.OwnerReference"}
      uid: {type: string, description: Set by the server.}
      resourceVersion: {type: string, description: Set by the server.}
      generation: {type: integer, description: Set by the server.}
      creationTimestamp: {type: string, description: Set by the server.}
      deletionTimestamp: {type: string, description: Set by the server.}
      deletionGracePeriodSeconds: {type: integer, description: Set by the server.}
      managedFields: {type: array, description: Set by the server.}
      selfLink: {type: string, description: No longer set.}
  io.k8s.apimachinery.pkg.apis.meta.v1.OwnerReference:
    description: Names an owner, in the same namespace or cluster-wide.
    required: [apiVersion, kind, name, uid]
    properties:
      apiVersion: {type: string, description: The owner's API version.}
      kind: {type: string, description: The owner's kind.}
      name: {type: string, description: The owner's name.}
      uid: {type: string, description: The owner's UID.}
      controller: {type: boolean, description: Whether the owner manages this object.}
      blockOwnerDeletion: {type: boolean, description: Whether foreground deletion of the owner waits for this object.}
  io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta:
    description: The metadata of a list of objects.
    properties:
      resourceVersion: {type: string, description: Set by the server.}
      continue: {type: string, description: A token that fetches the next page.}
      remainingItemCount: {type: integer, description: How many items later pages hold.}
      selfLink: {type: string, description: No longer set.}
  io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector:
    description: Chooses objects by their labels. All of its parts must match.
    properties:
      matchLabels: {additionalProperties: {type: string}, description: Labels that must have these values.}
      matchExpressions:
        description: Further requirements on labels.
        items: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelectorRequirement"}
  io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelectorRequirement:
    description: A requirement on one label.
    required: [key, operator]
    properties:
      key: {type: string, description: The label.}
      operator: {type: string, description: "In, NotIn, Exists or DoesNotExist."}
      values: {items: {type: string}, description: The values for In and NotIn.}
  io.k8s.apimachinery.pkg.apis.meta.v1.Condition:
    description: One aspect of an object's state.
    required: [type, status, lastTransitionTime, reason, message]
    properties:
      type: {type: string, description: Which aspect this is.}
      status: {type: string, description: "True, False or Unknown."}
      observedGeneration: {type: integer, description: The generation of the object that it describes.}
      lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
      reason: {type: string, description: "The cause, for programs."}
      message: {type: string, description: "The cause, for people."}
