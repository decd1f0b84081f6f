# Routes and inhibitions for klaxon's alerts, to be merged into your own config.
templates: [klaxon.tmpl]

route:
  receiver: nobody
  routes:
    # The service at the other end pages when these stop coming. Each node has its own.
    - matchers: [alertname="KlaxonHeartbeat"]
      receiver: dead-mans-switch
      group_by: [cluster, node]
      group_wait: 0s
      group_interval: 1m
      repeat_interval: 1m

    # Every node reports a shared fault. Without `node` here, they make one notification.
    - matchers: [emitter="klaxon", severity=~"warning|critical"]
      receiver: control-plane
      group_by: [cluster, alertname]
      group_wait: 30s
      group_interval: 5m # keep it below klaxon's `hold`, which is 6m

inhibit_rules:
  # A critical tier hides the warning of the same name.
  - source_matchers: [emitter="klaxon", severity="critical"]
    target_matchers: [emitter="klaxon", severity=~"warning|info"]
    equal: [cluster, alertname]

  # When etcd is slow or gone, timeouts and slow leases follow on every node.
  - source_matchers:
      - emitter="klaxon"
      - alertname=~"EtcdTransactionSlow|EtcdStalled|EtcdUnreachable|EtcdLeaderMissing|EtcdQuotaExceeded"
    target_matchers:
      - emitter="klaxon"
      - severity!="critical"
      - alertname=~"EtcdRequestsTimingOut|APIServerRequestsTimingOut|APIServerSlow|APIServerWritesSlow|LeaseUpdatesSlow|LeaderElectionLost"
    equal: [cluster]

receivers:
  - name: nobody
  - name: dead-mans-switch
    webhook_configs:
      - url: https://dead-mans-switch.example.com/klaxon
        send_resolved: false
  - name: control-plane
    slack_configs:
      - api_url_file: /etc/alertmanager/secrets/slack-url
        send_resolved: true
        title: '{{ template "klaxon.title" . }}'
        text: '{{ template "klaxon.text" . }}'
        mrkdwn_in: [text]
