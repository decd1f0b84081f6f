# etcd is slow.

events:
  - event: etcd_txn
    help: the step of a trace in which the API server waited for etcd to commit a write
    from: step
    # "Transaction committed" up to 1.24, "Txn call finished" in 1.25, the others since.
    where: name =~ "^(Txn call (completed|succeeded|failed|finished)|Transaction committed)$"

  - event: etcd_slow_apply
    help: a read or a write that took etcd over 100ms, from its own log
    from: log
    where: message == "apply request took too long"
    set: {duration: attrs.took}
    types: {duration: duration}
    classify:
      operation: {read: attrs.prefix startswith "read-only", write: true}
  - event: etcd_slow_apply
    from: log
    where: message contains " took too long (" and message contains ") to execute"
    extract: {message: ' took too long \((?<duration>[^)]+)\) to execute'}
    types: {duration: duration}
    classify:
      operation: {read: 'message =~ "^(\\S+: )?read-only "', write: true}

rules:
  - alert: EtcdTransactionSlow
    params: {threshold: 1s}
    needs: traces
    event: etcd_txn
    where: duration > $threshold
    labels: {severity: warning}
    annotations:
      summary: "etcd transactions are taking over {{ $threshold }}"
      description: "{{ count }} so far, the slowest {{ max(duration) }}. Resources: {{ top(resource, 3) }}."
      runbook: klaxon runbook EtcdTransactionSlow
