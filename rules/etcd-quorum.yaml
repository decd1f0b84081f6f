# Which members are missing, and whether the rest have a majority.
#
# A member that has no majority calls an election every few seconds, and one that has is silent about
# it. A refused connection shows that the peer's node is up and its etcd is not. A timeout does not
# show on which side the fault lies: only the other members' logs can.

events:
  - event: etcd_local_refusal
    help: nothing listens on the port of the etcd member on the API server's own node
    from: etcd_dial_failure
    where: >-
      error == "connection refused" and endpoint =~ '^(127\.|localhost:|\[::1\])'
      and not component == "etcd"

  - event: etcd_peer_lost
    help: an etcd member's connection to a peer broke
    from: log
    where: message == "peer became inactive (message send to peer failed)"
    set: {peer: attrs.peer-id, error: attrs.error}
  - event: etcd_peer_lost
    from: log
    extract:
      message: '^(?:rafthttp: )?(?<error>(?:failed to dial|failed to read|failed to write|failed to heartbeat) (?<peer>[0-9a-f]+) on (?:stream|pipeline).*)'

  # A member that shuts down closes its streams properly, and one that crashes leaves "unexpected EOF".
  - event: etcd_peer_excused
    help: a peer has shut down in order, or was added and has yet to start
    from: log
    where: message == "lost TCP streaming connection with remote peer" and attrs.error == "EOF"
    set: {peer: attrs.remote-peer-id}
  # The old text format does not say how a stream ended. After an orderly end, a dial fails first.
  - event: etcd_peer_excused
    from: etcd_peer_lost
    where: >-
      not attrs.error exists
      and error =~ '^failed to dial .*(failed to find local node|\(EOF\)|connection refused|connection reset)'
  - event: etcd_peer_excused
    from: log
    where: message == "added remote peer" and phase == "running"
    set: {peer: attrs.remote-peer-id}
  - event: etcd_peer_excused
    from: log
    where: phase == "running"
    extract: {message: '^(?:rafthttp: )?added peer (?<peer>[0-9a-f]+)$'}

  - event: etcd_peer_exit
    help: a sign that a peer's etcd has ended while its node is still there
    from: etcd_peer_unreachable
    where: reply == "refused"
  - event: etcd_peer_exit
    from: etcd_peer_lost
    where: error =~ 'EOF\)|failed to find local node|connection refused|connection reset'

  - event: etcd_isolation_sign
    help: an etcd member has no leader, or cannot reach a peer
    from: etcd_leaderless
  - {event: etcd_isolation_sign, from: etcd_peer_unreachable}

  - event: etcd_alive
    help: a record that a working etcd member writes at least every five minutes
    from: log
    where: 'message =~ "^(mvcc: )?finished scheduled compaction"'
  - {event: etcd_alive, from: etcd_leader_change}

rules:
  - alert: EtcdMemberDown
    params: {for: 10s, gap: 30s}
    needs: apiserver_log
    event: etcd_local_refusal
    where: phase != "stopping"
    persists: {for: $for, gap: $gap}
    keep_firing_for: 10m # longer than the kubelet waits between restarts
    recovered: &local_member_back
      - {event: readiness, where: state == "ready", for: 20s, scope: node}
      - {event: serving, where: component == "etcd", for: 20s, scope: node}
    labels: {severity: warning, seen_in: apiserver_log}
    annotations:
      summary: An etcd member is down
      description: >-
        The API server on its node has been refused for {{ span }}, at {{ last(endpoint) }}. Run
        "crictl ps -a --name etcd" there, and read the end of the last container's log.
      runbook: klaxon runbook EtcdMemberDown

  - alert: EtcdMemberDown
    id: EtcdMemberDownForPeers
    params: {for: 15s, gap: 20s, reboot: 5m, election: &election 12s} # k3s waits up to 10s
    needs: etcd_log
    event: etcd_peer_unreachable
    where: phase == "running" and reply in ["refused", "none"]
    by: [peer]
    unless:
      - {event: etcd_leaderless, within: $election}
      - {event: etcd_peer_excused, within: $reboot}
    persists: {for: $for, gap: $gap}
    recovered: {event: etcd_peer_back, for: 20s}
    labels: {severity: warning, seen_in: etcd_log}
    annotations:
      summary: The etcd member at {{ last(address) }} is down or unreachable
      description: >-
        The others still have a leader, but less room to lose one more: do not restart them. Check
        that member's node and its etcd. Last error: {{ last(error) }}
      nodes: "{{ last(address) }}"
      reach: quorum holds
      runbook: klaxon runbook EtcdMemberDown

  - alert: EtcdQuorumLost
    params: &no_majority {for: 15s, election: *election}
    needs: etcd_log
    event: etcd_isolation_sign
    where: phase == "running"
    given:
      - &campaigning {event: etcd_leaderless, within: $election}
      - &peer_exit {event: etcd_peer_exit, within: 1m}
    unless: &elected {event: etcd_leader_change, within: $election}
    persists: &lasting {for: $for, gap: $election}
    recovered: &has_leader {event: etcd_leader_change, for: 20s}
    labels: {severity: critical, seen_in: etcd_log}
    annotations:
      summary: &quorum_lost "etcd has lost its quorum: members are down"
      description: &bring_back >-
        Nothing in the cluster can be changed; running pods keep running. Start the members that are
        down. Restore a snapshot only if their data is gone.
      nodes: "{{ values(address) }}"
      reach: no quorum
      runbook: klaxon runbook EtcdQuorumLost

  # This one knows the node's name, whatever the logs have said about addresses.
  - alert: EtcdQuorumLost
    id: EtcdQuorumLostWithMember
    params: *no_majority
    needs: apiserver_log
    event: etcd_local_refusal
    where: phase != "stopping"
    given: {event: etcd_leaderless, where: phase == "running", within: $election, elsewhere: true}
    unless:
      - {event: etcd_leader_change, within: $election, scope: cluster}
      - {event: etcd_peer_unreachable, where: reply == "none", within: 1m, scope: cluster}
    persists: *lasting
    recovered: {event: etcd_leader_change, for: 20s, scope: cluster}
    labels: {severity: critical, seen_in: apiserver_log}
    annotations:
      summary: *quorum_lost
      description: *bring_back
      reach: no quorum
      runbook: klaxon runbook EtcdQuorumLost

  # Members that were alive would miss this one too, and say so within 35s.
  - alert: EtcdQuorumLost
    id: EtcdQuorumLostWithNodes
    params: {for: 40s, election: *election}
    needs: etcd_log
    event: etcd_peer_unreachable
    where: phase == "running" and reply == "none"
    given:
      - *campaigning
      - {event: etcd_alive, within: 15m, elsewhere: true}
    unless:
      - *peer_exit
      - {event: etcd_peer_unreachable, within: 1m, elsewhere: true}
    persists: *lasting
    recovered: *has_leader
    labels: {severity: critical, seen_in: all_etcd_logs}
    annotations:
      summary: *quorum_lost
      description: >-
        Nothing in the cluster can be changed; running pods keep running. Those nodes do not answer,
        and their logs have stopped. Bring them back, or the network to them.
      nodes: "{{ values(address) }}"
      reach: no quorum
      runbook: klaxon runbook EtcdQuorumLost

  - alert: EtcdMemberCutOff
    params: *no_majority
    needs: etcd_log
    event: etcd_isolation_sign
    where: phase == "running"
    given:
      - *campaigning
      - {event: etcd_peer_unreachable, where: reply == "none", within: 1m}
    unless: [*peer_exit, *elected]
    persists: *lasting
    recovered: *has_leader
    labels: {severity: critical}
    annotations:
      summary: An etcd member is cut off from its peers
      description: >-
        It gets no answer from {{ values(address) }}, so the API servers that use it cannot work.
        If those nodes are up, check this one's network and port 2380; if not, quorum is lost.
      runbook: klaxon runbook EtcdMemberCutOff

tests:
  - name: the API server's own etcd refuses it, until it starts again
    steps:
      - node: cp-3
        component: kube-apiserver
        log: &local_refusal |
          W1225 11:00:00.000000       1 logging.go:55] [core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379", ServerName: "127.0.0.1:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused"
        repeat: {times: 16, every: 2s}
      - node: cp-3
        component: etcd
        log: |
          {"level":"info","ts":"2026-12-25T11:00:31Z","caller":"embed/serve.go:103","msg":"ready to serve client requests"}
        then: 1m
    expect:
      - {alert: EtcdMemberDown, labels: {node: cp-3}, ends_at: "2026-12-25T11:00:31Z"}

  - name: a member on another node does not say where it is down
    log: |
      W1225 11:00:00.000000       1 logging.go:55] [core] grpc: addrConn.createTransport failed to connect to {Addr: "192.0.2.9:2379", ServerName: "192.0.2.9:2379", }. Err: connection error: desc = "transport: Error while dialing: dial tcp 192.0.2.9:2379: connect: connection refused"
    repeat: {times: 16, every: 2s}
    expect: []

  - name: a peer is killed, and comes back
    steps:
      - log: |
          2026-12-25 11:00:00.000000 E | rafthttp: failed to read 8e9e05c52164694d on stream MsgApp v2 (unexpected EOF)
      - log: &peer_refuses |
          2026-12-25 11:00:05.000000 W | rafthttp: health check for peer 8e9e05c52164694d could not connect: dial tcp 192.0.2.12:2380: connect: connection refused
        repeat: {times: 6, every: 5s}
      - log: |
          2026-12-25 11:00:40.000000 I | rafthttp: peer 8e9e05c52164694d became active
        then: 1m
    expect:
      - alert: EtcdMemberDown
        annotations: {nodes: 192.0.2.12, reach: quorum holds}
        ends_at: "2026-12-25T11:00:40Z"

  - name: a peer that shut down in order has time to reboot
    steps:
      - log: &peer_leaves |
          2026-12-25 11:00:00.000000 E | rafthttp: failed to dial 8e9e05c52164694d on stream Message (peer 8e9e05c52164694d failed to find local node b71f75320dc06a6c)
      - log: *peer_refuses
        repeat: {times: 50, every: 5s}
    expect: []

  - name: the same in JSON
    steps:
      - log: |
          {"level":"warn","ts":"2026-12-25T11:00:00Z","msg":"lost TCP streaming connection with remote peer","remote-peer-id":"8e9e05c52164694d","error":"EOF"}
      - {log: *peer_refuses, repeat: {times: 50, every: 5s}}
    expect: []

  - name: a peer that crashes as it starts has not shut down in order
    steps:
      - log: |
          {"level":"warn","ts":"2026-12-25T11:00:00Z","msg":"peer became inactive (message send to peer failed)","peer-id":"8e9e05c52164694d","error":"failed to dial 8e9e05c52164694d on stream Message (EOF)"}
      - {log: *peer_refuses, repeat: {times: 6, every: 5s}}
    expect: [EtcdMemberDown]

  - name: an orderly end does not excuse another peer, whose address may be IPv6 or a name
    steps:
      - log: *peer_leaves
      - log: |
          2026-12-25 11:00:05.000000 W | rafthttp: health check for peer 91bc3c398fb3c146 could not connect: dial tcp [2001:db8:1:2::13]:2380: i/o timeout
          2026-12-25 11:00:05.000000 W | rafthttp: health check for peer fd422379fda50e48 could not connect: dial tcp: lookup etcd-4.example.com on 192.0.2.53:53: no such host
        repeat: {times: 6, every: 5s}
    expect:
      - {alert: EtcdMemberDown, annotations: {nodes: "2001:db8:1:2::13"}}
      - {alert: EtcdMemberDown, annotations: {nodes: etcd-4.example.com}}

  - name: a member that was added has time to start
    steps:
      - log: |
          2026-12-25 11:00:00.000000 I | rafthttp: added peer 8e9e05c52164694d
      - log: *peer_refuses
        repeat: {times: 20, every: 5s}
    expect: []

  - name: the last member alone can tell that the others have ended
    log: &alone |
      raft2026/12/25 11:00:00 INFO: b71f75320dc06a6c is starting a new election at term 2
      2026-12-25 11:00:01.000000 W | rafthttp: health check for peer 8e9e05c52164694d could not connect: dial tcp 192.0.2.12:2380: connect: connection refused
      2026-12-25 11:00:01.000000 W | rafthttp: health check for peer 91bc3c398fb3c146 could not connect: dial tcp 192.0.2.13:2380: i/o timeout
    repeat: {times: 6, every: 5s}
    expect:
      - {alert: EtcdQuorumLost, annotations: {nodes: "192.0.2.12, 192.0.2.13"}}

  - name: the API servers beside the missing members give their names
    steps:
      - {node: cp-2, component: kube-apiserver, log: *local_refusal, repeat: {times: 16, every: 2s}}
      - node: cp-1
        component: etcd
        log: &campaign |
          raft2026/12/25 11:00:00 INFO: b71f75320dc06a6c is starting a new election at term 2
        repeat: {times: 16, every: 2s}
    expect:
      - {alert: EtcdMemberDown, labels: {node: cp-2}}
      - {alert: EtcdQuorumLost, labels: {node: cp-2}}

  - name: the leader ends, and the others need two rounds to elect one
    steps:
      - {node: cp-2, component: kube-apiserver, log: *local_refusal, repeat: {times: 30, every: 2s}}
      - node: cp-1
        component: etcd
        log: |
          raft2026/12/25 11:00:01 INFO: b71f75320dc06a6c is starting a new election at term 2
          raft2026/12/25 11:00:08 INFO: b71f75320dc06a6c is starting a new election at term 3
          raft2026/12/25 11:00:08 INFO: raft.node: b71f75320dc06a6c elected leader b71f75320dc06a6c at term 4
    expect:
      - {alert: EtcdMemberDown, labels: {node: cp-2}}

  - name: no peer answers, and no other log can say why
    log: &unanswered |
      raft2026/12/25 11:00:00 INFO: b71f75320dc06a6c is starting a new election at term 2
      2026-12-25 11:00:01.000000 W | rafthttp: health check for peer 8e9e05c52164694d could not connect: dial tcp 192.0.2.12:2380: connect: no route to host
      2026-12-25 11:00:01.000000 W | rafthttp: health check for peer 91bc3c398fb3c146 could not connect: dial tcp 192.0.2.13:2380: i/o timeout
    repeat: {times: 20, every: 5s}
    expect: [EtcdMemberCutOff]

  - name: no peer answers, and their logs have stopped
    steps:
      - node: cp-2
        component: etcd
        log: &compaction |
          2026-12-25 10:58:00.000000 I | mvcc: finished scheduled compaction at 4100 (took 1.2ms)
      - {node: cp-1, component: etcd, log: *unanswered, repeat: {times: 20, every: 5s}}
    expect:
      - {alert: EtcdMemberCutOff, labels: {node: cp-1}}
      - {alert: EtcdQuorumLost, annotations: {nodes: "192.0.2.12, 192.0.2.13"}}

  - name: no peer answers, but they have a leader and miss this member
    steps:
      - {node: cp-2, component: etcd, log: *compaction}
      - {node: cp-1, component: etcd, log: *unanswered, repeat: {times: 20, every: 5s}}
      - node: cp-2
        component: etcd
        log: |
          2026-12-25 11:00:33.000000 W | rafthttp: health check for peer b71f75320dc06a6c could not connect: dial tcp 192.0.2.11:2380: i/o timeout
        repeat: {times: 14, every: 5s}
    expect:
      - {alert: EtcdMemberCutOff, labels: {node: cp-1}}
      - {alert: EtcdMemberDown, labels: {node: cp-2}, annotations: {nodes: 192.0.2.11}}
