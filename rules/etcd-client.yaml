# The API server cannot get an answer from etcd. These lines need no verbosity flag.

events:
  - event: etcd_request_failure
    help: a request to etcd that failed, as the API server reports it
    from: log
    where: message == "retrying of unary invoker failed"
    set: {error: attrs.error}
    classify: &causes
      cause:
        unreachable: error contains "connection error"
        quota: error contains "database space exceeded"
        corrupt: error contains "corrupt cluster"
        no_leader: error contains "no leader"
        timeout: error contains "DeadlineExceeded" or error contains "request timed out"
        canceled: error contains "context canceled"
        other: true
  - event: etcd_request_failure
    from: log
    where: raw contains "received an error that is not an metav1.Status"
    extract: {raw: '(?<error>etcdserver: [^"\\]+)'}
    classify: *causes

  - event: etcd_dial_failure
    help: the API server could not connect to one of etcd's endpoints
    from: log
    # KMS plugins, konnectivity and tracing log the same words, so the address has to be etcd's.
    # A healthy 1.34 server cancels dozens of its own dials, so the error has to be a real one.
    where: >-
      message contains "addrConn.createTransport failed to connect"
      and not message contains "operation was canceled"
    extract:
      message: >-
        (?sx) ^ (?> [^{]* \{ .*? (?<endpoint>[\w.\[\]:-]+:\d?2379|kine\.sock) ) .*?
        (?<error>connection\ refused|i/o\ timeout|no\ route\ to\ host|no\ such\ host
        |network\ is\ unreachable|context\ deadline\ exceeded|(?:x509|tls):\ [^"]+)

rules:
  - alert: EtcdRequestsTimingOut
    params: {errors: 2, window: 5m}
    needs: apiserver_log
    event: etcd_request_failure
    where: cause == "timeout" and phase != "stopping"
    count: {at_least: $errors, within: $window}
    labels: {severity: warning}
    annotations:
      summary: The API server's requests to etcd are timing out
      description: >-
        {{ count }} timeouts logged in {{ span }}. etcd accepts connections but does not answer in
        time. Check its disk, and whether its process is frozen, throttled or swapping.
      runbook: klaxon runbook EtcdRequestsTimingOut

  - alert: EtcdUnreachable
    params: {for: 10s, gap: 30s}
    needs: apiserver_log
    event: etcd_dial_failure
    where: phase != "stopping"
    persists: {for: $for, gap: $gap}
    keep_firing_for: 10m # longer than the kubelet waits between restarts
    labels: {severity: warning}
    annotations:
      summary: The API server cannot connect to an etcd endpoint
      description: >-
        {{ count }} failed connections in {{ span }}, to {{ top(endpoint, 3) }}. Last error:
        {{ last(error) }}. Check that etcd is running there and that its certificates are valid.
      runbook: klaxon runbook EtcdUnreachable

  - alert: EtcdUnreachable
    id: EtcdUnreachableEntirely
    params: {for: 30s, gap: 30s}
    needs: apiserver_log
    event: etcd_request_failure
    where: cause == "unreachable" and phase != "stopping"
    persists: {for: $for, gap: $gap}
    keep_firing_for: 10m
    labels: {severity: critical}
    annotations:
      summary: The API server has been unable to reach any etcd endpoint for {{ $for }}
      description: >-
        {{ count }} requests failed in {{ span }}. This API server can serve only from its cache.
        Bring etcd back; restarting the API server will not help. Last error: {{ last(error) }}
      runbook: klaxon runbook EtcdUnreachable

tests:
  - name: two timeouts alert
    log: &timeout |
      {"level":"warn","ts":"2026-12-25T11:27:14.765306Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","target":"etcd-endpoints://0xc0007b25a0/127.0.0.1:2379","method":"/etcdserverpb.KV/Range","attempt":0,"error":"rpc error: code = DeadlineExceeded desc = context deadline exceeded"}
    repeat: {times: 2, every: 10s}
    expect:
      - {alert: EtcdRequestsTimingOut, count: 2}

  - name: one timeout does not
    log: *timeout
    then: 10m
    expect: []

  - name: requests that their callers gave up on are not etcd's fault
    log: |
      {"level":"warn","ts":"2026-12-25T11:32:21.985Z","logger":"etcd-client","caller":"v3/retry_interceptor.go:62","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = Canceled desc = context canceled"}
    repeat: {times: 60, every: 1s}
    expect: []

  - name: connections are refused, in the several lines of 1.25
    log: &refused |
      W1225 11:29:54.731695   14022 logging.go:59] [core] [Channel #178 SubChannel #179] grpc: addrConn.createTransport failed to connect to {
        "Addr": "127.0.0.1:2379",
        "ServerName": "127.0.0.1",
        "Metadata": null
      }. Err: connection error: desc = "transport: Error while dialing dial tcp 127.0.0.1:2379: connect: connection refused"
    repeat: {times: 6, every: 2s}
    expect:
      - {alert: EtcdUnreachable, labels: {severity: warning}, count: 6}

  - name: etcd starts a few seconds after the API server
    log: *refused
    repeat: {times: 4, every: 2s}
    then: 10m
    expect: []

  - name: etcd goes first when a node shuts down
    steps:
      - log: |
          I1225 11:29:05.317513   14022 controller.go:211] Shutting down kubernetes service endpoint reconciler
      - log: *refused
        repeat: {times: 20, every: 2s}
    expect: []

  - name: a healthy 1.34 server cancels its own dials
    log: |
      W1225 11:41:27.558139   18889 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379", ServerName: "127.0.0.1:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:2379: operation was canceled"
    repeat: {times: 60, every: 1s}
    expect: []

  - name: a missing trace collector is not etcd
    log: |
      W1225 11:41:27.558139   18889 logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:4317", ServerName: "localhost:4317", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:4317: connect: connection refused"
    repeat: {times: 60, every: 1s}
    expect: []

  - name: half a minute without any endpoint wakes someone, and is not called a timeout
    log: &no_endpoint |
      {"level":"warn","ts":"2026-12-25T11:29:57.035Z","logger":"etcd-client","caller":"v3/retry_interceptor.go:62","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = DeadlineExceeded desc = latest balancer error: last connection error: connection error: desc = \"transport: Error while dialing dial tcp 127.0.0.1:2379: connect: connection refused\""}
    repeat: {times: 16, every: 2s}
    expect:
      - {alert: EtcdUnreachable, labels: {severity: critical}, count: 16}

  - name: a quick restart of etcd wakes nobody
    log: *no_endpoint
    repeat: {times: 10, every: 2s}
    then: 10m
    expect: []
