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
      description: "Reported {{ count }} times over {{ span }}."
      runbook: klaxon runbook KubeSystemNamespaceMissing
