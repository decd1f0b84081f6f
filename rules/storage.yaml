# The API server cannot write its audit log, or cannot decrypt what it stored.

events:
  - event: audit_failure
    help: an audit backend could not record some events
    from: log
    where: message startswith "Error in audit plugin "
    extract: {message: "plugin '(?<plugin>[^']+)' affecting \\d+ audit events: (?<error>.*)"}

  - event: decryption_failure
    help: an object in etcd could not be decrypted
    from: log
    where: raw contains "unable to transform key "
    extract: {raw: 'unable to transform key \\*"(?<key>[^"\\]+)\\*"'}
    set: {error: [attrs.err, message]}

rules:
  - alert: AuditBackendFailing
    params: {errors: 1, window: 5m}
    needs: apiserver_log
    event: audit_failure
    where: phase != "stopping"
    by: [plugin]
    count: {at_least: $errors, within: $window}
    labels: {severity: warning}
    annotations:
      summary: Audit events are being lost in the {{ plugin }} backend
      description: >-
        Failed writes: {{ count }}. The audit trail has gaps, and in blocking-strict mode requests
        fail too. Check the disk of the audit log, or the audit webhook. Last error:
        {{ last(error) }}
      runbook: klaxon runbook AuditBackendFailing

  - alert: StorageDecryptionFailing
    params: {for: 30s, gap: 1m}
    needs: apiserver_log
    event: decryption_failure
    where: phase != "stopping"
    persists: {for: $for, gap: $gap}
    labels: {severity: critical}
    annotations:
      summary: The API server cannot decrypt objects in etcd
      description: >-
        {{ count }} failures logged in {{ span }}, on {{ top(key, 2) }}. One such object fails every
        list of its kind. Put the missing key back in the encryption configuration, or restore the
        KMS plugin. Last error: {{ last(error) }}
      runbook: klaxon runbook StorageDecryptionFailing

tests:
  - name: the audit log's disk is full
    log: &audit |
      E1225 11:29:06.317513   13712 metrics.go:110] Error in audit plugin 'log' affecting 1 audit events: write /var/log/kubernetes/audit.log: no space left on device
    expect:
      - {alert: AuditBackendFailing, labels: {plugin: log}}

  - name: audit errors during a shutdown
    steps:
      - log: |
          I1225 11:29:05.317513   13712 controller.go:211] Shutting down kubernetes service endpoint reconciler
      - log: *audit
    expect: []

  - name: an encryption key was removed too early
    log: &decryption |
      E1225 11:42:15.168315   18925 cacher.go:506] cacher (secrets): unexpected ListAndWatch error: failed to list *core.Secret: unable to transform key "/registry/secrets/default/settings": no matching prefix found; reinitializing...
    repeat: {times: 31, every: 1s}
    expect:
      - {alert: StorageDecryptionFailing, labels: {severity: critical}}

  - name: the KMS plugin starts a little after the API server
    log: *decryption
    repeat: {times: 10, every: 1s}
    then: 10m
    expect: []
