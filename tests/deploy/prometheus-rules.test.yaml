rule_files: [../../helm/files/prometheus-rules.yaml]
tests:
  - name: a healthy klaxon with one of two Alertmanagers down raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="klaxon",instance="a"}', values: 1x30}
      - {series: 'klaxon_alerts_firing{job="klaxon",instance="a",alert="KlaxonHeartbeat"}', values: 1x30}
      - {series: 'klaxon_receiver_up{receiver="r",replica="0"}', values: 1x30}
      - {series: 'klaxon_receiver_up{receiver="r",replica="1"}', values: 0x30}
      - {series: 'klaxon_outbox_dropped_total{receiver="r"}', values: 7x30}
      - {series: klaxon_lag_bytes, values: 50000000 0x29}
      - {series: klaxon_state_up, values: 1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="klaxon",instance="a"}', values: 1x9 0x20}
      - {series: 'klaxon_alerts_firing{job="klaxon",instance="a",alert="KlaxonHeartbeat"}', values: 1x9 stale}
      - {series: 'klaxon_receiver_up{receiver="r",replica="0"}', values: 0x30}
      - {series: 'klaxon_outbox_dropped_total{receiver="r"}', values: 0+1x30}
      - {series: klaxon_lag_bytes, values: 50000000x30}
      - {series: klaxon_state_up, values: 0x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="KlaxonDown"}', value: 1}
          - {labels: '{alertname="KlaxonHeartbeatMissing"}', value: 1}
          - {labels: '{alertname="KlaxonReceiverDown"}', value: 1}
          - {labels: '{alertname="KlaxonLosingAlerts"}', value: 1}
          - {labels: '{alertname="KlaxonFallingBehind"}', value: 1}
          - {labels: '{alertname="KlaxonStateUnwritable"}', value: 1}

  - name: a pod that was replaced is not a missing heartbeat
    interval: 1m
    input_series:
      - {series: 'up{job="klaxon",instance="a",pod="old"}', values: 1x9 stale}
      - {series: 'klaxon_alerts_firing{job="klaxon",instance="a",pod="old",alert="KlaxonHeartbeat"}', values: 1x9 stale}
      - {series: 'up{job="klaxon",instance="a",pod="new"}', values: 1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
