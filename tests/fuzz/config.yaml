# A seed for fuzz_config.c, with every key and with the files that it provides.
sources:
  - {path: "logs/*.log", component: etcd, timezone: "+02:00", labels: {a: b}, drop_labels: [pod]}
  - {journal: {unit: k3s}, timezone: local}
  - probe: {url: "https://cp1.example.com:6443/readyz", every: 2s, ca_file: ca.pem, token_file: token}
rule_files: ["*.yaml"]
builtin_rules: false
labels: {cluster: "${CLUSTER}"}
node: cp1
heartbeat: true
receivers:
  - alertmanager:
      urls: ["http://a.example.com:9093", "http://user:word@[2001:db8::1]:9093/prefix"]
      hold: 1m
      resend: 30s
      timeout: 5s
      username: klaxon
      password_file: token
      cert_file: ca.pem
      key_file: ca.pem
      insecure_skip_verify: true
  - slack: {url_file: url, remind_every: 1h, send_resolved: false, proxy: "http://p.example.com"}
    match: severity == "critical" or cluster =~ "^prod"
  - {name: hook, webhook: {url: "https://hook.example.com/a?b=c"}}
state_dir: state
listen: "[::1]:9735"
