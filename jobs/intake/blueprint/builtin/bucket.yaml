title: Bucket
description: Object storage, reached over HTTP. It is made when something first uses it, and costs nothing until then.

parameters:
  type: object
  properties:
    quota_gb:
      title: Size limit (GB)
      description: The most that it may hold. Leave it empty for no limit.
      type: integer
      minimum: 1
    public:
      title: Public
      description: Anyone who knows an object's address can read it.
      type: boolean
      default: false
    purge_on_delete:
      title: Delete its objects with it
      description: If not, a delete waits until it is empty.
      type: boolean
      default: false

plans:
  standard:
    title: Standard
    description: Made when a server uses it, or a credential is issued for it.

resources:
  - name: store
    kind: bucket
    spec:
      binding: wait_for_first_consumer
      quota_gb: ${parameters.quota_gb}
      public: ${parameters.public}
      purge_on_delete: ${parameters.purge_on_delete}

outputs:
  bucket: ${resources.store.name}
  url: ${resources.store.url}

overrides:
  - store.binding
  - store.allowed_regions

bind: [store]
