"""A running `klaxon watch`.

    with Daemon(tmp_path, log, "--alertmanager", alertmanager.url) as daemon:
        append(log, klog("..."))
        daemon.wait_for_alert("EtcdTransactionSlow")

Entering it starts it and waits until it has caught up. Leaving it sends SIGTERM and checks the exit
status, so that a sanitizer's finding fails the test.
"""

import datetime
import http.client
import json
import os
import re
import signal
import subprocess
import time

from support.program import BINARY, wait_for


def klog(message, at=None, level="E"):
    """A line in klog's text form, logged now or at a Unix time."""
    when = datetime.datetime.fromtimestamp(time.time() if at is None else at, datetime.timezone.utc)
    return f"{level}{when:%m%d %H:%M:%S.%f}       1 test.go:1] {message}\n"


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


class Daemon:
    """`config` is written to klaxon.yaml in `directory`, which is also the working directory.

    `prefix` is a command to run it under, `env` adds to the environment, and the other keywords go
    to Popen. It may be started again after it has stopped; what it has printed adds up.
    """

    def __init__(self, directory, *arguments, config=None, prefix=(), env=None, **popen):
        self.directory = directory
        self.command = [*prefix, BINARY, "watch", "--listen=127.0.0.1:0", *map(str, arguments)]
        self.popen = {"env": {**os.environ, **(env or {})}, "stdin": subprocess.DEVNULL, **popen}
        self.process = None
        if config is not None:
            self.write_config(config)
            self.command.append("--config=klaxon.yaml")

    def write_config(self, config):
        """Replaces the config file atomically. `config` is YAML text or a dict."""
        draft = self.directory / "klaxon.draft"
        draft.write_text(config if isinstance(config, str) else json.dumps(config))
        draft.replace(self.directory / "klaxon.yaml")

    def start(self, wait=True):
        out, err = self.directory / "klaxon.stdout", self.directory / "klaxon.stderr"
        with open(out, "ab") as stdout, open(err, "ab") as stderr:
            self.earlier_stderr = len(self.stderr())
            streams = {"stdout": stdout, "stderr": stderr, **self.popen}
            self.process = subprocess.Popen(self.command, cwd=self.directory, **streams)
        if wait:
            self.wait_for_log("klaxon: ready")
        return self

    def stop(self, status=0):
        self.process.terminate()
        self.wait(status)

    def wait(self, status=0):
        try:
            assert self.process.wait(60) == status, self.stderr()
        finally:
            self.kill()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None
            # A kill can cut a write short, and the next start would go on in the middle of a line.
            out = self.directory / "klaxon.stdout"
            os.truncate(out, out.read_bytes().rfind(b"\n") + 1)

    def restart(self):
        self.stop()
        self.start()

    def reload(self):
        """Sends SIGHUP and waits until a reload has worked or failed."""
        before = self.metric("klaxon_reloads_total")
        self.process.send_signal(signal.SIGHUP)
        self.wait_for(lambda: self.metric("klaxon_reloads_total") > before, "a reload")

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, failure, *details):
        if failure:
            print(self.stderr())
            self.kill()
        elif self.process:
            self.stop()

    def stderr(self):
        return (self.directory / "klaxon.stderr").read_text()

    def alerts(self, name=None, status=None):
        """The changes that it has printed, oldest first."""
        lines = (self.directory / "klaxon.stdout").read_text().split("\n")[:-1]
        changes = map(json.loads, lines)
        return [c for c in changes if name in (None, c["alert"]) and status in (None, c["status"])]

    def wait_for(self, condition, what):
        """As wait_for(), but it fails at once if the daemon has exited."""

        def check():
            exited = self.process.poll() is not None
            result = condition()
            assert result or not exited, f"it exited before {what}:\n{self.stderr()}"
            return result

        return wait_for(check, what)

    def wait_for_alert(self, name, status="firing"):
        return self.wait_for(lambda: self.alerts(name, status), f"{name} to be {status}")[-1]

    def wait_for_log(self, pattern):
        """Searches what it has logged since it was last started."""
        return self.wait_for(
            lambda: re.search(pattern, self.stderr()[self.earlier_stderr :]), f"'{pattern}'"
        )

    def wait_for_metric(self, name, value, **labels):
        self.wait_for(lambda: self.metric(name, **labels) == value, f"{name} to be {value}")

    def get(self, path, method="GET"):
        """The status and the body."""
        port = int(self.wait_for_log(r"listening on 127\.0\.0\.1:(\d+)")[1])
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        try:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def page(self, path):
        """The body, once the daemon is not too busy to give one."""
        return self.wait_for(lambda: (got := self.get(path))[0] == 200 and got[1], path)

    def firing(self, name=None):
        return [
            alert for alert in json.loads(self.page("/alerts")) if name in (None, alert["alert"])
        ]

    def metric(self, name, **labels):
        """The sum of the series of that name that have those labels; None if there is none."""
        series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", self.page("/metrics"), re.MULTILINE)
        wanted = [f'{label}="{value}"' for label, value in labels.items()]
        values = [float(value) for text, value in series if all(w in text for w in wanted)]
        return sum(values) if values else None
