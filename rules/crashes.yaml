# Processes that panic, give up or are killed. The kubelet waits up to 5 minutes before a restart,
# so these alerts outlast that, and a crash loop does not make them flap.

events:
  # An event is derived before the engine learns from it, so `phase` and `uptime` in this `where`
  # are still those of the previous process.
  - event: unclean_restart
    help: the API server started, and the process before it had not begun to shut down
    from: started
    where: >-
      process == "kube-apiserver" and component == "kube-apiserver"
      and uptime exists and phase != "stopping"

  - event: panic
    help: a panic that was caught and logged, whether or not the process survived it
    from: log
    # Old servers end a request that timed out by panicking on purpose.
    where: >-
      message startswith "Observed a panic"
      and raw !~ "kill(ing)? connection/stream" and not raw contains "abort Handler"
    extract: {message: '^(?<headline>.*)'}
    set: {error: [attrs.panic, headline]}

  - event: fatal_error
    help: the last words of a process that exits on an error
    from: log
    # A scheduler that is not the leader ends an orderly shutdown in this way.
    where: message == "command failed" and attrs.err != "finished without leader elect"
    set: {error: attrs.err}
  - event: fatal_error
    from: log
    # Any program may say FATAL. Where the log does not name one, the line has to look like Go's.
    where: >-
      level == "fatal" and not message contains "eaderelection lost"
      and (component exists or caller exists or raw =~ "^(panic|fatal error|SIG[A-Z]+): | C [|] ")
    extract: {message: '^(?<headline>.*)'}
    set: {error: [attrs.err, attrs.error, headline]}

rules:
  - alert: APIServerRestarting
    needs: apiserver_log
    event: unclean_restart
    keep_firing_for: 10m
    labels: {severity: warning}
    annotations:
      summary: The API server crashed or was killed, and has restarted
      description: >-
        Starts with no shutdown before them: {{ count }}. If the old log ends without an error, it
        was killed: look for the OOM killer in "journalctl -k", or for a reboot of the node.
      runbook: klaxon runbook APIServerRestarting

  # Orderly restarts count too, since that is how a failing liveness probe looks.
  - alert: APIServerRestarting
    id: APIServerRestartLoop
    params: {starts: 4, window: 30m}
    needs: apiserver_log
    event: started
    where: process == "kube-apiserver" or process == "k3s"
    count: {at_least: $starts, within: $window}
    keep_firing_for: 10m
    labels: {severity: critical}
    annotations:
      summary: The API server is in a restart loop
      description: >-
        {{ count }} starts in {{ span }}. Read the end of the previous container's log: the usual
        causes are an unreachable etcd, a bad flag, too little memory and a failing liveness probe.
      runbook: klaxon runbook APIServerRestarting

  - alert: ControlPlanePanic
    params: &ours # a directory of logs holds those of other programs too
      components: api-?server|etcd|scheduler|controller-manager|k3s|k0s|rke2|microk8s|hyperkube
    needs: apiserver_log
    event: panic
    where: phase != "stopping" and not component !~ $components
    keep_firing_for: 10m
    labels: {severity: warning}
    annotations:
      summary: A control-plane process panicked
      description: >-
        Panics: {{ count }}. The last: {{ last(error) }}. This is a bug in Kubernetes. Keep the stack
        trace from the log; if it repeats, stop the client or remove the object that sets it off.
      runbook: klaxon runbook ControlPlanePanic

  - alert: ControlPlaneFatalError
    params: *ours
    needs: apiserver_log
    event: fatal_error
    where: phase != "stopping" and not component !~ $components
    keep_firing_for: 10m
    labels: {severity: warning}
    annotations:
      summary: A control-plane process exited on a fatal error
      description: >-
        Exits: {{ count }}. The last error: {{ last(error) }}. Check that the process is back. If it
        fails at each start, undo the last change to its manifest, and check that it can reach etcd.
      runbook: klaxon runbook ControlPlaneFatalError

tests:
  - name: a start with no shutdown before it
    log: &boot |
      I1225 11:41:35.236333   18925 server.go:563] external host was not specified, using 192.0.2.10
      I1225 11:41:35.237725   18925 server.go:161] Version: v1.25.3
      I1225 11:41:38.420404   18925 secure_serving.go:210] Serving securely on [::]:6443
    repeat: {times: 2, every: 1h}
    expect:
      - {alert: APIServerRestarting, labels: {severity: warning}, count: 1}

  - name: planned restarts, one of them after an hour of maintenance
    steps:
      - log: *boot
        then: 1h
      - log: &shutdown |
          I1225 11:41:45.317513   18925 controller.go:211] Shutting down kubernetes service endpoint reconciler
          I1225 11:41:45.332534   18925 secure_serving.go:255] Stopped listening on [::]:6443
        then: 1h
      - log: *boot
        then: 1m
      - log: *shutdown
      - log: *boot
    expect: []

  - name: a crash loop at the kubelet's slowest pace does not flap
    log: |
      I1225 11:25:28.700000   11314 server.go:150] Version: v1.34.3
      F1225 11:25:48.837126   11314 instance.go:232] Error creating leases: error creating storage factory: context deadline exceeded
    repeat: {times: 12, every: 330s}
    expect:
      - {alert: APIServerRestarting, labels: {severity: warning}, count: 11, ends_at: null}
      - {alert: APIServerRestarting, labels: {severity: critical}, count: 12, ends_at: null}
      - {alert: ControlPlaneFatalError, count: 12, ends_at: null}

  - name: the banners of two k3s starts are two starts
    log: |
      time="2026-12-25T11:41:30Z" level=info msg="Starting k3s v1.18.6+k3s1 (6f56fa1d)"
      I1225 11:41:35.237725   18925 server.go:161] Version: v1.18.6+k3s1
      I1225 11:41:38.762750   18925 controllermanager.go:161] Version: v1.18.6+k3s1
      I1225 11:41:41.237725   18925 server.go:413] Version: v1.18.6+k3s1
    repeat: {times: 2, every: 5m}
    expect: []

  - name: the controller manager's restarts are not the API server's
    log: |
      I1225 11:31:54.762750   15506 controllermanager.go:178] Version: v1.25.3
    repeat: {times: 5, every: 1m}
    expect: []

  - name: a start that fails, in the wording of 1.25
    log: |
      E1225 11:31:41.429006   15280 run.go:74] "command failed" err="context deadline exceeded"
    expect:
      - {alert: ControlPlaneFatalError}

  - name: the Go runtime gives up
    log: |
      I1225 11:41:38.420404   18925 secure_serving.go:210] Serving securely on [::]:6443
      fatal error: concurrent map writes
    expect:
      - {alert: ControlPlaneFatalError}

  - name: a lost lease has an alert of its own
    log: |
      F1225 11:32:26.986295   15506 controllermanager.go:287] leaderelection lost
    expect: []

  - name: a panic, in both wordings
    log: |
      E1225 11:31:41.429006   15280 runtime.go:79] Observed a panic: runtime error: index out of range [0] with length 0
      E1225 11:31:42.429006   15280 panic.go:262] "Observed a panic" panic="runtime error: invalid memory address or nil pointer dereference"
    expect:
      - {alert: ControlPlanePanic, count: 2}

  - name: an old server ends a slow request with a panic
    log: |
      E1225 11:31:41.429006   15280 runtime.go:78] Observed a panic: &errors.errorString{s:"killing connection/stream because serving request timed out and response had been started"}
      E1225 11:31:42.429006   15280 runtime.go:66] Observed a panic: &errors.errorString{s:"kill connection/stream"}
    expect: []

  - name: a kubelet in a crash loop is not the API server
    log: |
      Dec 25 11:31:41 cp-1 kubelet[697]: I1225 11:31:41.296767     697 server.go:417] Version: v1.18.0
      Dec 25 11:31:42 cp-1 kubelet[697]: F1225 11:31:42.201511     697 server.go:274] failed to run Kubelet: swap is on
    repeat: {times: 6, every: 10s}
    expect: []

  - name: nor is a sidecar with the same banner
    log: |
      I1225 11:31:41.296767       1 main.go:110] Version: v1.2.0
    repeat: {times: 6, every: 10s}
    expect: []

  - name: other programs die in their own logs
    steps:
      - log: |
          2026-12-25 11:31:41 FATAL: password authentication failed for user "shop"
      - log: |
          Dec 25 11:31:42 cp-1 sshd[9]: fatal: Timeout before authentication
          Dec 25 11:31:43 cp-1 shop[12]: E1225 11:31:43.429006 12 runtime.go:79] Observed a panic: oops
    expect: []

  - name: etcd 3.3 gives up
    log: |
      2026-12-25 11:31:41.429006 C | etcdmain: open /var/lib/etcd/member: permission denied
    expect:
      - {alert: ControlPlaneFatalError}
