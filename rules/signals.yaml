# What rules need in order to see. A rule names one under `needs`; when it is missing, klaxon says
# that the rule is blind and gives the cure.

signals:
  - signal: apiserver_log
    about: the API server's log
    cure: read kube-apiserver's log
    components: [kube-apiserver]

  - signal: traces
    about: the API server's traces
    cure: start kube-apiserver with --vmodule=trace=2, or with -v=2 if it logs JSON
    components: [kube-apiserver]
    present:
      - event: etcd_txn
      - event: started
        where: process == "kube-apiserver" and version < v1.31

  - signal: etcd_log
    about: etcd's log
    cure: read etcd's log
    components: [etcd]
