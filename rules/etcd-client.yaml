# The API server cannot get an answer from etcd. These lines need no verbosity flag.

events:
  - event: etcd_request_failure
    help: a request to etcd that failed, as the API server reports it
    from: log
    where: message == "retrying of unary invoker failed"
    set: {error: attrs.error}
    classify: &causes
      cause:
        unreachable: error contains "connection error" or error contains "latest balancer error"
        quota: error contains "database space exceeded"
        corrupt: error contains "corrupt cluster"
        no_leader: error contains "no leader"
        timeout: error contains "DeadlineExceeded" or error contains "request timed out"
        canceled: error contains "context canceled"
        other: true
      error_kind:
        throttled: error contains "too many requests"
        too_large: error =~ 'request is too large|message larger than max'
        other: true
  # The error is printed as a Go value, and etcd's words have to open its first string. Further on
  # they could be a client's or a webhook's.
  - event: etcd_request_failure
    from: log
    where: message startswith "apiserver received an error that is not an metav1.Status"
    extract:
      message: &status_error >-
        (?x) ^apiserver\ received\ an\ error\ that\ is\ not\ an\ metav1\.Status:\ (?:[^"]*?(?:"|desc\ =\ ))?
        (?<error>etcdserver:\ [^"\\]+|(?:grpc:\ )?(?:trying\ to\ send|received)\ message\ larger\ than\ max[^"]*)
    classify: *causes
  - event: etcd_request_failure # from 1.31
    from: log
    where: attrs.err startswith "apiserver received an error that is not an metav1.Status"
    extract: {attrs.err: *status_error}
    classify: *causes
  - event: etcd_request_failure # only a watch asks for a leader; other requests wait for one
    from: log
    where: 'message == "watch chan error: etcdserver: no leader"'
    set: {error: '"etcdserver: no leader"'}
    classify: *causes

  - event: etcd_dial_failure
    help: the API server could not connect to one of etcd's endpoints
    from: log
    # KMS plugins, konnectivity and tracing log the same words, so the address has to be etcd's;
    # kOps uses the ports 4001 and 4002. A healthy 1.34 server cancels dozens of its own dials, so
    # the error has to be a real one.
    where: >-
      message =~ '^(\[[^]]*\] ?)*grpc: addrConn\.createTransport failed to connect'
      and not message contains "operation was canceled"
    extract:
      message: >-
        (?sx) ^ (?> [^{]* \{ .*? (?<endpoint>[\w.\[\]:-]+:(?:\d?2379|400[12]\b)|kine\.sock) ) .*?
        (?<error>connection\ refused|i/o\ timeout|no\ route\ to\ host|no\ such\ host
        |network\ is\ unreachable|context\ deadline\ exceeded|(?:x509|tls):\ [^"]+)

  - event: harmless_error
    from: log
    where: >-
      message == "watch chan error: etcdserver: mvcc: required revision has been compacted"
      or (message =~ '^(\[[^]]*\] ?)*grpc: addrConn\.createTransport failed to connect'
      and message =~ 'operation was canceled|handshake failed: context canceled')

rules:
  - alert: EtcdRequestsTimingOut
    params: {errors: 2, window: 5m}
    needs: apiserver_log
    event: etcd_request_failure
    where: cause == "timeout" and phase != "stopping" and not error contains "previous leader failure"
    count: {at_least: $errors, within: $window}
    recovered: &quick {event: readiness, where: health == "good", for: 45s, scope: node}
    labels: {severity: warning}
    annotations:
      summary: Requests to etcd keep timing out
      description: >-
        {{ count }} timeouts logged in {{ span }}. "etcdctl endpoint status --cluster" shows which
        members answer and whether they have a leader. If they have one, check the disk and the CPU
        of the member that this server uses.
      runbook: klaxon runbook EtcdRequestsTimingOut

  - alert: EtcdWritesInterrupted
    params: {writes: 2, window: 5m}
    needs: apiserver_log
    event: etcd_request_failure
    # etcd's client logs the same request once more, as an "rpc error".
    where: 'error startswith "etcdserver: request timed out, possibly due to " and phase != "stopping"'
    count: {at_least: $writes, within: $window}
    recovered: *quick
    labels: {severity: warning}
    annotations:
      summary: Writes failed while an etcd member was without its leader
      description: >-
        {{ count }} writes timed out during an election or a break between members. Once needs no
        action. If it recurs, check the former leader's node and the network between members.
      runbook: klaxon runbook EtcdWritesInterrupted

  - alert: EtcdOverloaded
    params: {errors: 3, window: 5m}
    needs: apiserver_log
    event: etcd_request_failure
    where: error_kind == "throttled"
    count: {at_least: $errors, within: $window}
    labels: {severity: warning}
    annotations:
      summary: etcd is too far behind, and is refusing writes
      description: >-
        {{ count }} refusals logged in {{ span }}. A member has 5,000 writes waiting to be applied.
        Find the client that writes most, and check that member's disk.
      runbook: klaxon runbook EtcdOverloaded

  - alert: EtcdRequestTooLarge
    params: {errors: 3, window: 15m} # one request may be logged twice
    needs: apiserver_log
    event: etcd_request_failure
    where: error_kind == "too_large"
    count: {at_least: $errors, within: $window}
    keep_firing_for: 15m # a controller waits up to 17m between its tries
    labels: {severity: warning}
    annotations:
      summary: An object is too large for etcd
      description: >-
        {{ count }} refusals logged in {{ span }}. That object cannot be saved; others are not
        affected. Find the writes that end with status 500 or 413 in the audit log or in the
        controllers' logs. Last error: {{ last(error) }}
      runbook: klaxon runbook EtcdRequestTooLarge

  - alert: EtcdUnreachable
    params: {for: 10s, gap: 30s}
    needs: apiserver_log
    event: etcd_dial_failure
    where: phase != "stopping" and not component == "etcd" # its gateway dials it too
    persists: {for: $for, gap: $gap}
    keep_firing_for: 10m # longer than the kubelet waits between restarts
    recovered: &reachable
      - {event: readiness, where: state == "ready", for: 20s, scope: node}
      - {event: serving, where: component == "etcd", for: 20s, scope: node}
    labels: {severity: warning}
    annotations:
      summary: The API server cannot connect to an etcd endpoint
      description: >-
        {{ count }} failed connections in {{ span }}, to {{ top(endpoint, 3) }}. Last error:
        {{ last(error) }}. Unless that names a certificate, check that etcd is running there.
      runbook: klaxon runbook EtcdUnreachable

  - alert: EtcdUnreachable
    id: EtcdUnreachableEntirely
    params: {for: 30s, gap: 30s}
    needs: apiserver_log
    event: etcd_request_failure
    where: cause == "unreachable" and phase != "stopping"
    persists: {for: $for, gap: $gap}
    keep_firing_for: 10m
    recovered: *reachable
    labels: {severity: critical}
    annotations:
      summary: An API server cannot reach etcd at all
      description: >-
        {{ count }} requests failed in {{ span }}. This API server can serve only from its cache.
        Check that etcd is running and that this node can reach it. Last error: {{ last(error) }}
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

  - name: kOps runs etcd on other ports
    log: |
      W1225 11:41:27.558139       1 clientconn.go:1223] grpc: addrConn.createTransport failed to connect to {https://127.0.0.1:4001  <nil> 0 <nil>}. Err :connection error: desc = "transport: Error while dialing dial tcp 127.0.0.1:4001: connect: connection refused". Reconnecting...
    repeat: {times: 6, every: 2s}
    expect:
      - {alert: EtcdUnreachable, count: 6}

  - name: etcd is not its own API server
    component: etcd
    log: *refused
    repeat: {times: 60, every: 2s}
    expect: []

  - name: a client's text is no failed dial and no failed request
    log: |
      E1225 11:31:22.306704   15116 timeout.go:141] post-timeout activity - time-elapsed: 2.8ms, GET "/grpc: addrConn.createTransport failed to connect to {127.0.0.1:2379 connection refused" result: <nil>
      E1225 11:31:22.392479   15116 timeout.go:140] "Post-timeout activity" method="GET" path="/apiserver received an error that is not an metav1.Status: etcdserver: request timed out" result=null
      E1225 11:31:22.954067   15116 status.go:71] apiserver received an error that is not an metav1.Status: &url.Error{Op:"Get", URL:"https://192.0.2.7/etcdserver: request timed out", Err:(*net.OpError)(0xc000a1)}
    repeat: {times: 60, every: 2s}
    expect: []

  - name: an election drops two writes, which is not called a slow etcd
    log: &dropped |
      {"level":"warn","ts":"2026-12-25T11:27:14.765306Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = Unavailable desc = etcdserver: request timed out, possibly due to previous leader failure"}
      E1225 11:27:14.765400    9046 status.go:71] "Unhandled Error" err="apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0xe, desc:\"etcdserver: request timed out, possibly due to previous leader failure\"}: etcdserver: request timed out, possibly due to previous leader failure" logger="UnhandledError"
    repeat: {times: 2, every: 1s}
    then: 10m
    expect:
      - {alert: EtcdWritesInterrupted, count: 2}

  - name: one dropped write is logged twice
    log: *dropped
    then: 10m
    expect: []

  - name: etcd sheds writes, in the wording up to 1.10
    log: &shed |
      E1225 11:24:16.954067       1 status.go:62] apiserver received an error that is not an metav1.Status: etcdserver: too many requests
    repeat: {times: 3, every: 1s}
    expect:
      - {alert: EtcdOverloaded, count: 3}

  - name: etcd sheds one write
    log: *shed
    expect: []

  - name: a controller keeps writing an object that is too large
    log: &large |
      {"level":"warn","ts":"2026-12-25T11:24:16.953Z","caller":"clientv3/retry_interceptor.go:62","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = InvalidArgument desc = etcdserver: request is too large"}
      E1225 11:24:16.954067       1 status.go:71] apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0x3, desc:"etcdserver: request is too large"}: etcdserver: request is too large
    repeat: {times: 2, every: 1m}
    expect:
      - {alert: EtcdRequestTooLarge, count: 4}

  - name: above 2 MiB, etcd's client refuses it
    log: |
      E1225 11:24:16.954067       1 status.go:71] apiserver received an error that is not an metav1.Status: &status.Error{s:(*status.Status)(0xc00a1b2c30)}: rpc error: code = ResourceExhausted desc = trying to send message larger than max (2400311 vs. 2097152)
    repeat: {times: 3, every: 1m}
    expect:
      - {alert: EtcdRequestTooLarge, count: 3}

  - name: a person tries it once, and reads the error
    log: *large
    expect: []
