# Whose logs the pack's rules see, and how to tell whose log it is.

# Sidecars and operators are named after their component, so a name has to match as a whole.
control_plane:
  # The usual names stand first, which spares most logs the patterns.
  - component in ["kube-apiserver", "etcd", "kube-controller-manager", "kube-scheduler", "k3s", "audit"]
  - not component exists # a paste that has shown no sign yet
  - component =~ '(?i)^(kube-?)?(api-?server|scheduler|controller-?manager)([-_]\w*\d)?$'
  - component =~ '^etcd(-(main|events|member|container|manager|server)|[-_]?\w*\d)?$'
  - component =~ '^(k3s|rke2|k0s|microk8s|microshift|kubelite|localkube)(-server)?$'
  - component =~ '(^kine|dqlite|konnectivity-server(-container)?|cloud-controller-manager)$'
  - component in ["kube-audit", "klaxon"]

# Where no label or envelope names a log, its first sign does.
#
# Other programs are built from the same libraries as the control plane. A sign that many of them
# write too asks for `not component exists`, so that it only ever names a log that has no name.

events:
  - event: component_sign
    help: a record that only one component writes
    means: component
    from: started
    where: process == "part-of-k3s"
    set: {component: '"k3s"'}
  - {event: component_sign, from: started, set: {component: process}}

  - event: component_sign
    from: log
    where: >-
      message startswith "external host was not specified"
      or message startswith "OpenAPI AggregationController: "
      or message startswith "Resetting endpoints for master service"
      or message == "Shutting down kubernetes service endpoint reconciler"
      or message == "allocated clusterIPs"
      or message startswith "Adding GroupVersion apps v1 "
    set: &apiserver {component: '"kube-apiserver"'}
  - event: component_sign
    from: log
    where: >-
      (message startswith "FLAG: --etcd-servers="
        or message startswith "quota admission added evaluator for"
        or message startswith "Adding GroupVersion "
        or message startswith "Unable to authenticate the request"
        or message startswith "apiserver received an error that is not an metav1.Status"
        or message startswith "timeout or abort while handling: "
        or message startswith "Unable to create storage backend: "
        or message startswith "Error creating leases: "
        or message startswith "cacher (" and message contains "unexpected ListAndWatch error")
      and not component exists
    set: *apiserver
  - event: component_sign
    from: trace
    where: verb exists
    set: *apiserver
  - {event: component_sign, from: audit, set: *apiserver}
  - {event: component_sign, from: etcd_txn, set: *apiserver}
  - {event: component_sign, from: webhook_failure, set: *apiserver}
  - {event: component_sign, from: webhook_call, set: *apiserver}
  - {event: component_sign, from: apiservice_failure, set: *apiserver}
  - {event: component_sign, from: audit_failure, set: *apiserver}
  - event: component_sign
    from: namespace_missing
    where: raw contains "ailed to ensure lease exists" or raw contains "to create required kubernetes"
    set: *apiserver

  - event: component_sign
    from: log
    where: >-
      message =~ "^(\w+: )?(Running http and grpc server on single port|finished scheduled compaction|rejected connection)"
      or raw =~ '^[\d :.-]+ [A-Z](?: \| etcdmain| \| etcdserver| \| rafthttp| \| embed: listening| \| embed: rejected| \| embed: serving| \| mvcc: store| \| pkg/osutil)'
      or raw =~ '^\{"level":"\w+","ts":[^,]+,(?:"logger":"raft",)?"(?:caller":"etcdserver/|caller":"etcdmain/|caller":"osutil/|caller":"embed/|caller":"rafthttp/|caller":"v3rpc/|caller":"mvcc/|caller":"backend/batch_tx)'
      or raw =~ '^(?:panic|fatal error): (?s:.*?)\n(?:go\.etcd\.io/etcd/server/|go\.etcd\.io/etcd/etcdserver)'
    set: &etcd {component: '"etcd"'}
  - {event: component_sign, from: etcd_slow_apply, set: *etcd}
  - {event: component_sign, from: etcd_slow_fsync, set: *etcd}
  - {event: component_sign, from: etcd_alarm, set: *etcd}
  - {event: component_sign, from: etcd_leader_change, set: *etcd}
  - {event: component_sign, from: etcd_leaderless, set: *etcd}
  - {event: component_sign, from: etcd_late_heartbeat, set: *etcd}
  - {event: component_sign, from: etcd_peer_problem, set: *etcd}

  # The caller is read from `raw`, where the prefilter finds it without parsing every record.
  - event: component_sign
    from: log
    where: >-
      raw =~ '^(?:[IWEF][\d :.]+|\{"ts":[\d.]+,"caller":"\w+/)(?:garbagecollector\.go|graph_builder\.go|node_lifecycle_controller\.go|range_allocator\.go|namespace_controller\.go|namespaced_resources_deleter\.go|replica_set\.go|stateful_set\.go|daemon_controller\.go|resource_quota_controller\.go|endpointslice_controller\.go|actual_state_of_world\.go|horizontal\.go):'
      and not component exists
    set: {component: '"kube-controller-manager"'}
  - event: component_sign
    from: log
    where: >-
      (raw =~ '^(?:[IWEF][\d :.]+|\{"ts":[\d.]+,"caller":"\w+/)(?:schedule_one\.go|node_tree\.go):'
        or message startswith "Unable to schedule pod"
        or message startswith "Error scheduling pod")
      and not component exists
    set: {component: '"kube-scheduler"'}
  - event: component_sign
    from: log
    where: >-
      (raw contains "kube-system/kube-scheduler" or raw contains "kube-system/kube-controller-manager")
      and caller contains "leaderelection.go"
    extract: {raw: 'kube-system/(?<component>kube-scheduler|kube-controller-manager)'}

  - event: component_sign
    from: log
    where: message =~ "^certificate CN=.* signed by CN=(?:k3s-|rke2-)"
    extract: {message: 'signed by CN=(?<component>k3s|rke2)-'}

  # Not the control plane: OpenShift's library for operators, and a lease in a namespace of its own.
  - event: component_sign
    from: log
    where: >-
      not component exists
      and (raw =~ '^[IWEF][\d :.]+(?:status_controller\.go|base_controller\.go):'
        or message =~ '^attempting to acquire leader lease +(?!kube-system/|openshift-kube-)\w')
    set: {component: '"operator"'}

tests:
  - name: a paste from the middle of a log is named by its callers
    log: |
      E1225 11:31:41.429006       1 garbagecollector.go:250] timed out waiting for dependency graph builder sync during GC sync (attempt 3)
      E1225 11:31:42.429006       1 runtime.go:79] Observed a panic: runtime error: index out of range [0] with length 0
    expect:
      - {alert: ControlPlanePanic, labels: {component: kube-controller-manager}}
    alerts: [ControlPlanePanic]

  - name: a caller that a client quotes names nothing, and nor does etcd's client
    log: |
      I1225 11:31:40.429006       1 httplog.go:132] "HTTP" verb="GET" userAgent="E1225 11:31:41.429006 1 garbagecollector.go:250] x"
      {"level":"warn","ts":"2026-12-25T11:31:41.765306Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = Canceled desc = context canceled"}
      I1225 11:31:42.429006       1 schedule_one.go:286] "Successfully bound pod to node" pod="default/web" node="worker-1"
      E1225 11:31:43.429006       1 runtime.go:79] Observed a panic: runtime error: index out of range [0] with length 0
    expect:
      - {alert: ControlPlanePanic, labels: {component: kube-scheduler}}
    alerts: [ControlPlanePanic]
