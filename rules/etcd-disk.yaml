# etcd's disk is slow, and its database is full or damaged.

events:
  - event: etcd_slow_fsync
    help: a sync of etcd's write-ahead log that took over a second
    from: log
    where: message == "slow fdatasync"
    set: {duration: attrs.took}
    types: {duration: duration}
  - event: etcd_slow_fsync
    from: log
    where: message contains "sync duration of "
    extract: {message: 'sync duration of (?<duration>[^,]+), expected less than'}
    types: {duration: duration}

  - event: etcd_alarm
    help: etcd raised or disarmed an alarm, NOSPACE or CORRUPT; etcd 3.6 logs neither
    from: log
    where: message in ["alarm raised", "alarm disarmed"]
    extract: {message: '^alarm (?<action>\w+)'}
    set: {alarm: attrs.alarm}
  - event: etcd_alarm
    from: log
    where: message contains " raised by peer "
    extract: {message: 'alarm (?<alarm>[A-Z]+) (?<action>raised) by peer'}
  - event: etcd_alarm
    from: log
    where: message contains "alarm disarmed action:"
    extract: {message: 'alarm (?<action>disarmed) .*alarm:(?<alarm>[A-Z]+)'}

  - event: etcd_refusal
    help: a request that etcd refused because of an alarm, which is NOSPACE or CORRUPT
    from: etcd_request_failure
    where: cause in ["quota", "corrupt"]
    classify:
      alarm: {NOSPACE: cause == "quota", CORRUPT: true}
  - event: etcd_refusal # the only sign in the log of etcd 3.6
    from: log
    where: 'message == "failed to apply request" and attrs.error == "etcdserver: no space"'
    set: {alarm: '"NOSPACE"'}

rules:
  - alert: EtcdFsyncSlow
    params: {syncs: 3, window: 10m}
    needs: etcd_log
    event: etcd_slow_fsync
    count: {at_least: $syncs, within: $window}
    labels: {severity: warning}
    annotations:
      summary: etcd's disk is taking over a second to sync
      description: >-
        {{ count }} slow syncs in {{ span }}, the slowest {{ max(duration) }}; a healthy one takes
        under 10ms. Find what else is using the disk of etcd's data directory, and whether the
        volume is being throttled.
      runbook: klaxon runbook EtcdFsyncSlow

  - alert: EtcdQuotaExceeded
    needs: apiserver_log
    event: etcd_refusal
    where: alarm == "NOSPACE"
    labels: {severity: critical}
    annotations:
      summary: etcd's database is full, and writes are being refused
      description: >-
        Refusals logged: {{ count }}. Nothing in the cluster can be created or changed. Compact and
        defragment etcd, then run "etcdctl alarm disarm": the alarm does not clear by itself.
      runbook: klaxon runbook EtcdQuotaExceeded

  - alert: EtcdQuotaExceeded
    id: EtcdQuotaAlarm
    needs: etcd_log
    event: etcd_alarm
    where: alarm == "NOSPACE" and action == "raised"
    until: {event: etcd_alarm, where: alarm == "NOSPACE" and action == "disarmed"}
    labels: {severity: critical, seen_in: etcd_log}
    annotations:
      summary: etcd's database is full, and it has raised its NOSPACE alarm
      description: >-
        Nothing in the cluster can be created or changed. Compact and defragment etcd, then run
        "etcdctl alarm disarm": the alarm does not clear by itself.
      runbook: klaxon runbook EtcdQuotaExceeded

  - alert: EtcdDataCorrupt
    needs: apiserver_log
    event: etcd_refusal
    where: alarm == "CORRUPT"
    labels: {severity: critical}
    annotations:
      summary: etcd's members disagree about their data, and requests are being refused
      description: >-
        Refusals logged: {{ count }}. Do not disarm the alarm yet. Find the member that differs with
        "etcdctl endpoint hashkv --cluster", keep a copy of its data, and replace it.
      runbook: klaxon runbook EtcdDataCorrupt

  - alert: EtcdDataCorrupt
    id: EtcdCorruptionAlarm
    needs: etcd_log
    event: etcd_alarm
    where: alarm == "CORRUPT" and action == "raised"
    until: {event: etcd_alarm, where: alarm == "CORRUPT" and action == "disarmed"}
    labels: {severity: critical, seen_in: etcd_log}
    annotations:
      summary: etcd's members disagree about their data, and it has raised its CORRUPT alarm
      description: >-
        etcd refuses reads and writes. Do not disarm the alarm yet. Find the member that differs
        with "etcdctl endpoint hashkv --cluster", keep a copy of its data, and replace it.
      runbook: klaxon runbook EtcdDataCorrupt

tests:
  - name: three slow syncs, in either format
    log: |
      2026-12-25 11:44:30.093833 W | wal: sync duration of 1.200462302s, expected less than 1s
      {"level":"warn","ts":"2026-12-25T11:44:39.305074Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.200181686s","expected-duration":"1s"}
      {"level":"warn","ts":"2026-12-25T11:44:40.505074Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.200181686s","expected-duration":"1s"}
    expect:
      - {alert: EtcdFsyncSlow, count: 3}

  - name: a slow sync now and then is no pattern
    log: |
      2026-12-25 11:29:50.093833 W | wal: sync duration of 1.200462302s, expected less than 1s
    repeat: {times: 5, every: 6m}
    expect: []

  - name: the API server's writes are refused for lack of space
    log: |
      E1225 11:24:16.954067    9046 status.go:71] "Unhandled Error" err="apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0x8, desc:\"etcdserver: mvcc: database space exceeded\"}: etcdserver: mvcc: database space exceeded" logger="UnhandledError"
    expect:
      - {alert: EtcdQuotaExceeded, labels: {severity: critical}}

  - name: etcd 3.6 logs only the requests that it refuses
    log: |
      {"level":"warn","ts":"2026-12-25T11:24:16.952661Z","caller":"txn/util.go:46","msg":"failed to apply request","took":"4.217µs","request":"header:<ID:7668683129262871157 > lease_grant:<ttl:15-second id:6a6ca2acf6820b5c>","response":"","error":"etcdserver: no space"}
    expect:
      - {alert: EtcdQuotaExceeded}

  - name: the alarm is logged once, and the alert stays
    log: |
      {"level":"warn","ts":"2026-12-25T11:24:16.952661Z","caller":"etcdserver/apply.go:752","msg":"alarm raised","alarm":"NOSPACE","from":"b71f75320dc06a6c"}
    then: 12h
    expect:
      - {alert: EtcdQuotaExceeded, labels: {seen_in: etcd_log}, ends_at: null}

  - name: the alert ends when the alarm is disarmed
    log: |
      2026-12-25 11:30:09.003611 W | etcdserver: alarm NOSPACE raised by peer b71f75320dc06a6c
      2026-12-25 12:30:34.000000 I | etcdserver: alarm disarmed action:DEACTIVATE memberID:13195394291058371180 alarm:NOSPACE
    expect:
      - {alert: EtcdQuotaExceeded, ends_at: "2026-12-25T12:30:34Z"}

  - name: other failed requests and a disarmed alarm are no fault
    log: |
      {"level":"warn","ts":"2026-12-25T11:24:42.753887Z","caller":"etcdserver/apply.go:775","msg":"alarm disarmed","alarm":"NOSPACE","from":"b71f75320dc06a6c"}
      {"level":"warn","ts":"2026-12-25T11:24:43.753887Z","caller":"etcdserver/apply.go:775","msg":"alarm disarmed","alarm":"CORRUPT","from":"b71f75320dc06a6c"}
      {"level":"warn","ts":"2026-12-25T11:45:05.424920Z","caller":"etcdserver/util.go:123","msg":"failed to apply request","took":"1.283013896s","request":"header:<ID:7668683129488318250 > lease_revoke:<id:6a6ca2ad042e9f02>","response":"size:28","error":"lease not found"}
    expect: []

  - name: corruption, in etcd's log and in the API server's
    log: |
      {"level":"warn","ts":"2026-12-25T11:24:16.952661Z","caller":"etcdserver/apply.go:752","msg":"alarm raised","alarm":"CORRUPT","from":"b71f75320dc06a6c"}
      {"level":"warn","ts":"2026-12-25T11:24:17.712611Z","logger":"etcd-client","caller":"v3@v3.6.4/retry_interceptor.go:65","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = DataLoss desc = etcdserver: corrupt cluster"}
    expect:
      - {alert: EtcdDataCorrupt, labels: {seen_in: etcd_log}}
      - {alert: EtcdDataCorrupt}
