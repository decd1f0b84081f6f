# Errors that no other rule knows, that last, and whose kind alone shows that something is broken.
# Go words a failed call in the same way whoever made it, so these hold for any release and vendor.

events:
  # k3s and MicroK8s log for their kubelet too, whose registries and volumes are not the control
  # plane's. What a webhook or a client chose to say is relayed, or stands in quotes.
  - event: own_error
    help: an error of a control-plane process itself, about a certificate, a file or a connection
    from: log
    where: >-
      not raw contains "webhook"
      and (raw contains "x509: certificate" or raw contains "x509: cannot validate"
        or raw contains "dial tcp" and raw =~ 'connect: connection|connect: no route|connect: network|connect: cannot|i/o timeout|tcp: lookup '
        or raw contains "no such file or directory"
        or raw contains "permission denied" or raw contains "private key does not match")
      and level in ["warning", "error"]
      and not caller =~ '\b(kube(let|runtime)|remote_(runtime|image)|pod_workers|log\.go|prober|nestedpending|csi_|horizontal)'
      and raw !~ 'an error on the server|denied (the )?request|ResponseCode: |TLS handshake error from'
    set:
      error: [attrs.err, attrs.error, message]
      program: [component, '"A control-plane process"']

  - event: dependency_failure
    help: such an error, with what went wrong as `problem`
    from: own_error
    extract:
      error: '^(?:[^"]|"(?:[^"\\]|\\.)*+")*?\bx509: (?<problem>(?:certificate|cannot validate) [^:"(]*[^:"( ])'
    set: {needed: '"certificate"'}
  - event: dependency_failure
    from: own_error
    extract:
      error: >-
        (?x) ^(?:[^"]|"(?:[^"\\]|\\.)*+")*? \b(?<problem>
        open\ /[^\s"]+(?:\.(?:crt|key|pem|conf|kubeconfig)|/token):\ (?:no\ such\ file\ or\ directory|permission\ denied)
        |private\ key\ does\ not\ match\ public\ key)
    set: {needed: '"file"'}
  - event: dependency_failure
    from: own_error
    extract:
      error: >-
        (?x) ^(?:[^"]|"(?:[^"\\]|\\.)*+")*? \bdial\ tcp(?::\ lookup)?\ (?<address>[^\s"]+?):?\ [^"]*?
        (?<problem>connection\ refused|no\ route\ to\ host|network\ is\ unreachable|i/o\ timeout
        |connection\ timed\ out|no\ such\ host|server\ misbehaving|cannot\ assign\ requested\ address)
    set: {needed: '"connection"'}

rules:
  - alert: CertificateVerificationFailing
    params: {for: 1m, gap: 65s}
    fallback: true
    event: dependency_failure
    where: needed == "certificate" and phase != "stopping"
    persists: {for: $for, gap: $gap}
    labels: {severity: warning}
    annotations:
      summary: "{{ program }} keeps rejecting a certificate: {{ problem }}"
      description: >-
        Compare the dates, names and issuer of the certificate that the other side serves with the
        CA and the address in use. Last error: {{ last(error) }}
      runbook: klaxon runbook CertificateVerificationFailing

  - alert: CredentialFileUnusable
    params: {for: 1m, gap: 90s} # certificates are read again once a minute
    fallback: true
    event: dependency_failure
    where: needed == "file" and phase == "running"
    persists: {for: $for, gap: $gap}
    labels: {severity: warning}
    annotations:
      summary: "{{ program }} cannot load a certificate or key: {{ problem }}"
      description: >-
        It may still work with what it loaded earlier, but not after a restart. Put the file right
        first. Last error: {{ last(error) }}
      runbook: klaxon runbook CredentialFileUnusable

  - alert: ConnectionsFailing
    params: {for: 150s, gap: 65s} # longer than a restart of the other side
    fallback: true
    event: dependency_failure
    where: needed == "connection" and phase == "running"
    persists: {for: $for, gap: $gap}
    labels: {severity: warning}
    annotations:
      summary: "{{ program }} cannot connect to {{ address }}: {{ problem }}"
      description: >-
        {{ count }} failures in {{ span }}. Check that something listens there, and that this node
        can resolve and reach it. Last error: {{ last(error) }}
      runbook: klaxon runbook ConnectionsFailing

causes:
  - cause: CertificateVerificationFailing
    explains: [ServingCertificateRejected, UnexplainedErrorRepeating]
    same: [node]
  - {cause: CredentialFileUnusable, explains: UnexplainedErrorRepeating, same: [node]}
  - {cause: ConnectionsFailing, explains: [ControllerSyncFailing, UnexplainedErrorRepeating], same: [node]}
  - {cause: ServingCertificateInvalid, explains: CertificateVerificationFailing}
  - {cause: ControllerCannotReachAPIServer, explains: &refused ConnectionsFailing}
  - {cause: AggregatedAPIUnavailable, explains: [*refused, CertificateVerificationFailing]}
  - {cause: APIServerCannotReachKubelet, explains: *refused}
  - {cause: EtcdUnreachable, explains: *refused}
  - {cause: EtcdPeerUnreachable, explains: *refused}
  - {cause: DatastoreQueriesFailing, explains: *refused}

tests:
  - name: k3s does not trust its own server
    component: k3s
    log: |
      time="2026-12-25T11:31:08Z" level=error msg="server https://127.0.0.1:6443/cacerts is not trusted: Get https://127.0.0.1:6443/cacerts: x509: certificate signed by unknown authority"
    repeat: {times: 7, every: 10s}
    expect:
      - alert: CertificateVerificationFailing
        annotations: {summary: "k3s keeps rejecting a certificate: certificate signed by unknown authority"}

  - name: a key pair is gone
    log: &gone |
      E1225 11:31:41.429006       1 storage_factory.go:305] failed to load key pair while getting backends: open /etc/etcd/pki/client.crt: no such file or directory
    repeat: {times: 2, every: 1m}
    expect: [{alert: CredentialFileUnusable}]

  - name: it is being replaced
    log: *gone
    repeat: {times: 10, every: 1s}
    expect: []

  - name: a name stays unresolved
    component: k3s
    log: &lookup |
      time="2026-12-25T11:31:08Z" level=error msg="Failed to connect to proxy" error="dial tcp: lookup cp.example.com on 192.0.2.53:53: no such host"
    repeat: {times: 16, every: 10s}
    expect:
      - alert: ConnectionsFailing
        annotations: {summary: "k3s cannot connect to cp.example.com: no such host"}

  - name: it is back within two minutes
    log: *lookup
    repeat: {times: 12, every: 10s}
    expect: []

  - name: a registry, a client's path, and an error that has a rule
    log: |
      E1225 11:31:41.429006       1 remote_image.go:180] "PullImage from image service failed" err="dial tcp 192.0.2.9:443: i/o timeout"
      E1225 11:31:41.529006       1 wrap.go:54] timeout or abort while handling: method=GET URI="/a\" x509: certificate has expired dial tcp 192.0.2.9:443: i/o timeout" audit-ID="1"
      E1225 11:31:41.629006       1 oidc.go:335] oidc authenticator: initializing plugin: Get "https://sso.example.com/": x509: certificate signed by unknown authority
    repeat: {times: 30, every: 10s}
    expect: [{alert: OIDCAuthenticatorFailing}]
