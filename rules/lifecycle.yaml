# How a process starts and stops, and whose log this is. From these types the engine sets
# `component`, `phase`, `version` and `uptime` on every event.

events:
  - event: started
    help: a process printed its start-up banner
    from: log
    where: >-
      message startswith "Version: v1." and caller contains "controllermanager.go"
    extract: {message: '^Version: (?<version>v\S+)'}
    set: {process: '"kube-controller-manager"'}
  - event: started
    from: log
    where: >-
      message startswith "Version: v1."
    extract: {message: '^Version: (?<version>v\S+)'}
    set: {process: '"kube-apiserver"'}
  - event: started
    from: log
    where: message == "Starting Kubernetes Scheduler"
    set: {process: '"kube-scheduler"', version: attrs.version}
  - event: started
    from: log
    where: caller contains "controllermanager.go" and message == "Starting" and attrs.version exists
    set: {process: '"kube-controller-manager"', version: attrs.version}
  - event: started
    from: log
    where: >-
      message == "starting an etcd server" or message startswith "etcdmain: etcd Version: "
    set: {process: '"etcd"'}

  - event: serving
    help: a process finished starting and accepts requests
    from: log
    where: message startswith "Serving securely on " or message contains "ready to serve client requests"

  - event: stopping
    help: a process began an orderly shutdown
    from: log
    where: >-
      message == "Shutting down kubernetes service endpoint reconciler"
      or message startswith "Stopped listening on "
      or message == "received signal; shutting down"
      or message contains " signal, shutting down..."

  - event: component_sign
    help: a record that only one component writes
    from: started
    set: {component: process}
  - event: component_sign
    from: webhook_failure
    set: {component: '"kube-apiserver"'}
  - event: component_sign
    from: etcd_txn
    set: {component: '"kube-apiserver"'}
  - event: component_sign
    from: etcd_slow_apply
    set: {component: '"etcd"'}
