# Clients whose credentials the API server refuses. The log does not say who they are.

events:
  - event: authentication_failure
    help: a request whose certificate or token was refused
    from: log
    where: message == "Unable to authenticate the request"
    set: {error: attrs.err}
    classify: &causes
      cause:
        bad_token: error contains "invalid bearer token"
        expired_certificate: error contains "certificate has expired or is not yet valid"
        untrusted_certificate: error contains "certificate signed by unknown authority"
        other: true
  - event: authentication_failure # up to 1.20
    from: log
    where: message startswith "Unable to authenticate the request due to an error"
    extract: {message: 'due to an error: (?<error>.*)'}
    classify: *causes

rules:
  - alert: ClientCertificateExpired
    params: {requests: 3, window: 10m}
    needs: apiserver_log
    event: authentication_failure
    where: cause == "expired_certificate"
    count: {at_least: $requests, within: $window}
    labels: {severity: warning}
    annotations:
      summary: A client of the API server is using an expired certificate
      description: >-
        {{ count }} requests refused in {{ span }}. If it is a kubelet or a controller, it has
        stopped working. Run "kubeadm certs check-expiration" and look for NotReady nodes. Last
        error: {{ last(error) }}
      runbook: klaxon runbook ClientCertificateExpired

  - alert: ClientCertificateUntrusted
    params: {requests: 3, window: 10m}
    needs: apiserver_log
    event: authentication_failure
    where: cause == "untrusted_certificate"
    count: {at_least: $requests, within: $window}
    labels: {severity: warning}
    annotations:
      summary: A client of the API server is using a certificate from an unknown authority
      description: >-
        {{ count }} requests refused in {{ span }}. Look for a node or a kubeconfig left over from
        another cluster, or a CA rotation that has not reached this server. Last error:
        {{ last(error) }}
      runbook: klaxon runbook ClientCertificateUntrusted

  - alert: InvalidTokenFlood
    params: {requests: 100, window: 5m}
    needs: apiserver_log
    event: authentication_failure
    where: cause == "bad_token" and phase == "running"
    count: {at_least: $requests, within: $window}
    labels: {severity: warning}
    annotations:
      summary: The API server is refusing a flood of bearer tokens
      description: >-
        {{ count }} requests refused in {{ span }}: {{ top(error, 2) }}. Status 401 in the audit log
        gives their addresses. If many pods are hit at once, check that all API servers have the
        same service account keys.
      runbook: klaxon runbook InvalidTokenFlood

tests:
  - name: an expired certificate
    log: &expired |
      E1225 11:25:15.116478   10670 authentication.go:75] "Unable to authenticate the request" err="verifying certificate SN=2417190855951113886 failed: x509: certificate has expired or is not yet valid: current time 2026-12-25T11:25:15Z is after 2026-12-25T11:24:59Z"
    repeat: {times: 3, every: 4s}
    expect:
      - {alert: ClientCertificateExpired, count: 3}

  - name: someone tries an old kubeconfig twice
    log: *expired
    repeat: {times: 2, every: 4s}
    expect: []

  - name: an unknown authority, in the wording up to 1.20
    log: &untrusted |
      E1225 11:25:16.006169   10670 authentication.go:53] Unable to authenticate the request due to an error: x509: certificate signed by unknown authority
    repeat: {times: 3, every: 4s}
    expect:
      - {alert: ClientCertificateUntrusted, count: 3}

  - name: someone tries another cluster's kubeconfig twice
    log: *untrusted
    repeat: {times: 2, every: 4s}
    expect: []

  - name: a flood of bad tokens
    log: &token |
      E1225 11:25:16.615807   10670 authentication.go:75] "Unable to authenticate the request" err="invalid bearer token"
    repeat: {times: 100, every: 1s}
    expect:
      - {alert: InvalidTokenFlood, count: 100}

  - name: a trickle of bad tokens, as deleted pods send them
    log: *token
    repeat: {times: 100, every: 10s}
    expect: []
