# The kube-system namespace is gone.

events:
  - event: namespace_missing
    help: a record that says that a namespace does not exist, or cannot be created again
    from: log
    where: raw contains "to create required kubernetes system "
    extract:
      raw: 'to create required kubernetes system [Nn]amespace (?<missing_namespace>[a-z0-9-]+):'
  - event: namespace_missing
    from: log
    where: message == "Unable to create required kubernetes system namespace"
    set: {missing_namespace: attrs.namespace}
  # Whoever writes to the namespace says this, in the message or in a key, with its quotes escaped
  # or not. From 1.26 the API server's own lease does, every 7 seconds.
  - event: namespace_missing
    from: log
    where: raw contains "namespaces " and raw contains " not found"
    extract:
      raw: '\bnamespaces \\*"(?<missing_namespace>[a-z0-9-]+)\\*" not found'

rules:
  - alert: KubeSystemNamespaceMissing
    params:
      grace: 60s # the API server recreates it within a minute
      gap: 75s # up to 1.25 the only sign is one line a minute
    needs: apiserver_log
    event: namespace_missing
    where: missing_namespace == "kube-system"
    persists: {for: $grace, gap: $gap}
    labels: {severity: critical}
    annotations:
      summary: The kube-system namespace is missing and is not coming back
      description: >-
        Reported {{ count }} times in {{ span }}. The API server recreates it within a minute, so
        something is stopping that: usually a webhook on namespaces, or etcd refusing writes. It
        cannot be deleted through the API, so first check that etcd holds the right data.
      runbook: klaxon runbook KubeSystemNamespaceMissing

tests:
  - name: the lease fails for over a minute
    log: &lease |
      E1225 11:32:08.693758   15450 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-system\" not found" interval="7s"
    repeat: {times: 10, every: 7s}
    expect:
      - {alert: KubeSystemNamespaceMissing, labels: {severity: critical}, count: 10}

  - name: the API server recreates the namespace in time
    log: *lease
    repeat: {times: 9, every: 7s}
    then: 10m
    expect: []

  - name: every first boot
    log: |
      E1225 11:33:35.637375   16179 controller.go:148] "Unhandled Error" err="while syncing ConfigMap \"kube-system/kube-apiserver-legacy-service-account-token-tracking\", err: namespaces \"kube-system\" not found" logger="UnhandledError"
      E1225 11:33:35.693758   16179 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-system\" not found" interval="200ms"
    then: 10m
    expect: []

  - name: up to 1.25 there is one line a minute
    log: |
      E1225 11:28:31.864207   12861 controller.go:234] unable to create required kubernetes system namespace kube-system: Internal error occurred: failed calling webhook "namespace-guard.example.com": failed to call webhook: Post "https://127.0.0.1:9443/validate?timeout=2s": dial tcp 127.0.0.1:9443: connect: connection refused
    repeat: {times: 2, every: 1m}
    expect:
      - {alert: KubeSystemNamespaceMissing, count: 2}

  - name: the newest wording, in JSON
    log: |
      {"ts":1798198001106.6372,"caller":"systemnamespaces/system_namespaces_controller.go:86","msg":"Unable to create required kubernetes system namespace","err":"context deadline exceeded","namespace":"kube-system"}
    repeat: {times: 2, every: 1m}
    expect:
      - {alert: KubeSystemNamespaceMissing, count: 2}

  - name: other namespaces, and other failures of the lease
    log: |
      E1225 11:22:41.146131    8253 controller.go:145] "Failed to ensure lease exists, will retry" err="Post \"https://[::1]:6443/apis/coordination.k8s.io/v1/namespaces/kube-system/leases\": context canceled" interval="200ms"
      E1225 11:22:41.246131    8253 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-system-old\" not found" interval="200ms"
    repeat: {times: 20, every: 7s}
    expect: []
