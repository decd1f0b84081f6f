# Prometheus rules for what klaxon cannot report itself. They expect job="klaxon".
groups:
  - name: klaxon
    rules:
      - alert: KlaxonDown
        expr: up{job="klaxon"} == 0 or absent(up{job="klaxon"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: klaxon cannot be scraped, so its node's control plane may be unwatched
      - alert: KlaxonHeartbeatMissing
        expr: |
          (
            max_over_time(klaxon_alerts_firing{alert="KlaxonHeartbeat"}[1h]) > 0
              unless klaxon_alerts_firing{alert="KlaxonHeartbeat"} > 0
          ) and on (job, instance, pod) up
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: klaxon's heartbeat has stopped
      - alert: KlaxonReceiverDown
        expr: max without (replica) (klaxon_receiver_up) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: klaxon cannot deliver to any replica of receiver {{ $labels.receiver }}
      - alert: KlaxonLosingAlerts
        expr: increase(klaxon_outbox_dropped_total[15m]) > 0 or increase(klaxon_alerts_rejected_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Alerts for receiver {{ $labels.receiver }} were dropped or refused
      - alert: KlaxonFallingBehind
        expr: klaxon_lag_bytes > 10e6
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: klaxon reads the logs more slowly than they are written
      - alert: KlaxonStateUnwritable
        expr: klaxon_state_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: klaxon cannot write its checkpoint, so a restart would lose its state
