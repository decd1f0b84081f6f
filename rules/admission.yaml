# Admission webhooks that fail or are slow.

events:
  - event: webhook_failure
    help: a call to an admission webhook that got no usable answer
    from: log
    # A call that fails open logs a second line with the same error, which must not count.
    where: message contains "Failed calling webhook, failing "
    extract:
      message: 'failing (?<failure_mode>open|closed) (?<webhook>[^:\s]+):? ?(?<error>.*)'
    classify:
      cause:
        no_endpoints: error contains "no endpoints available"
        service_missing: error =~ 'service "[^"]*" not found'
        dns: error contains "no such host"
        refused: error contains "connection refused"
        timeout: error contains "deadline exceeded" or error contains "i/o timeout"
        tls: 'error contains "x509: " or error contains "tls: "'
        bad_response: error contains "invalid webhook response"
        other: true

rules:
  - alert: WebhookFailingOpen
    params: {calls: 3, window: 15m}
    needs: apiserver_log
    event: webhook_failure
    where: failure_mode == "open"
    by: [webhook]
    count: {at_least: $calls, within: $window}
    labels: {severity: warning}
    annotations:
      summary: "Requests are being admitted without webhook {{ webhook }}"
      description: "{{ count }} calls failed in {{ span }}. Cause: {{ top(cause, 3) }}."
      runbook: klaxon runbook WebhookFailingOpen
