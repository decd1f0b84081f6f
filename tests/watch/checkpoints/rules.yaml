# The rules under which the checkpoints beside this file were written. Do not change them: state is
# kept under a hash of what a rule matches. They use base events only, so the pack cannot affect it.

rules:
  - alert: Lasting
    event: log
    where: message == "still wrong"
    persists: {for: 60s, gap: 45s}
    annotations: {summary: It has been wrong for a minute}

  - alert: SlowStep
    event: step
    where: duration > 1s
    annotations: {summary: "{{ name }} in {{ parent }}"}

  - alert: Broken
    event: log
    where: message == "broken"
    by: [attrs.part]
    until: {event: log, where: message == "mended"}
    annotations: {summary: It is broken}
