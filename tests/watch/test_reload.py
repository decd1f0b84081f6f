"""Changing the config, the rules and the secrets of a running daemon."""

import json
import subprocess
import time

from support.daemon import Daemon, append, klog
from support.receivers import Receiver
from support.scenario import RULES, alertmanager, changes, has_ended, posted

NEW_RULE = """
  - alert: Novel
    event: fault
    where: kind == "novel"
    annotations: {summary: Something new}
"""


def test_sighup_adds_a_rule_and_the_others_keep_their_state(scene):
    with scene.daemon() as daemon:
        for kind in "again", "again", "broken":
            scene.fault(kind)
        daemon.wait_for_alert("Broken")
        scene.rules.write_text(RULES + NEW_RULE)
        daemon.reload()
        scene.fault("novel")
        scene.fault("again")
        daemon.wait_for_alert("Novel")
        assert daemon.wait_for_alert("Repeated")["count"] == 3
        assert daemon.metric("klaxon_lines_total") == 5
    assert len(daemon.alerts("Broken")) == 1


def test_a_configmap_swap_is_noticed(scene):
    mount = scene.directory / "mount"

    def publish(version, rules):
        append(mount / version / "rules.yaml", rules)
        (mount / "..data_tmp").symlink_to(version)
        (mount / "..data_tmp").replace(mount / "..data")

    publish("..1", RULES)
    (mount / "rules.yaml").symlink_to("..data/rules.yaml")
    with scene.daemon(rule_files=["mount"]) as daemon:
        publish("..2", RULES + NEW_RULE)
        daemon.wait_for_log("reloaded")
        scene.fault("novel")
        daemon.wait_for_alert("Novel")


def test_a_file_that_comes_to_match_a_glob_is_noticed(scene):
    with scene.daemon(rule_files=["rules.yaml", "more/*.yaml"]) as daemon:
        append(scene.directory / "more/novel.yaml", "rules:" + NEW_RULE)
        daemon.wait_for_log("reloaded")
        scene.fault("novel")
        daemon.wait_for_alert("Novel")


def test_a_bad_file_keeps_the_old_rules_until_it_is_mended(scene):
    with scene.daemon() as daemon:
        scene.rules.write_text(RULES.replace("kind ==", "knid ==", 1))
        daemon.reload()
        assert (
            "rules.yaml:11"
            in daemon.wait_for_alert("KlaxonConfigInvalid")["annotations"]["description"]
        )
        assert daemon.metric("klaxon_config_valid") == 0
        scene.fault("broken")
        daemon.wait_for_alert("Broken")

        scene.rules.write_text(RULES)
        daemon.wait_for_alert("KlaxonConfigInvalid", "resolved")
    assert daemon.alerts("Broken", "resolved") == []


def test_the_alert_of_a_removed_rule_resolves(scene, receiver):
    scene.rules.write_text(RULES + NEW_RULE)
    with scene.daemon(receivers=[alertmanager(receiver)]) as daemon:
        scene.fault("novel")
        daemon.wait_for(lambda: posted(receiver, "Novel"), "a post")
        scene.rules.write_text(RULES)
        daemon.reload()
        daemon.wait_for_alert("Novel", "resolved")
        daemon.wait_for(lambda: has_ended(posted(receiver, "Novel")[-1]), "the resolve")


def test_a_new_receiver_gets_what_fires(scene, receiver):
    with scene.daemon() as daemon:
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
        daemon.write_config(scene.config(receivers=[alertmanager(receiver)]))
        daemon.reload()
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")


def test_sources_come_and_go(scene):
    append(scene.directory / "b.txt", klog("fault broken other"))
    with scene.daemon() as daemon:
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
        for paths in ["b.txt", "app.log"], ["b.txt"]:
            daemon.write_config(scene.config(sources=[{"path": path} for path in paths]))
            daemon.reload()
    assert changes(daemon) == [
        ("Broken", "disk", "firing"),
        ("Broken", "other", "firing"),
        ("Broken", "disk", "resolved"),
    ]


def test_new_labels_move_an_alert_with_its_evidence(scene):
    with scene.daemon(labels={"cluster": "a"}) as daemon:
        scene.fault("broken")
        first = daemon.wait_for_alert("Broken")
        daemon.write_config(scene.config(labels={"cluster": "b"}))
        daemon.reload()
    seen = [(c["labels"]["cluster"], c["status"], c["starts_at"]) for c in daemon.alerts()]
    start = first["starts_at"]
    assert seen == [("a", "firing", start), ("a", "resolved", start), ("b", "firing", start)]


def test_half_a_line_on_stdin_outlives_a_reload(scene):
    line = klog("fault broken disk").encode()
    options = {"stdin": subprocess.PIPE, "bufsize": 0}
    with scene.daemon(sources=[{"path": "-"}], options=options) as daemon:
        daemon.process.stdin.write(line[:20])
        daemon.reload()
        daemon.process.stdin.write(line[20:])
        daemon.wait_for_alert("Broken")


def test_a_token_is_renewed_even_while_a_rule_file_is_broken(scene, receiver):
    token = scene.directory / "token"
    token.write_text("first\n")
    with scene.daemon(receivers=[alertmanager(receiver, token_file="token")]) as daemon:
        scene.rules.write_text("rules: [")
        daemon.reload()
        token.write_text("second\n")

        def renewed():
            scene.settle(daemon)
            return (
                receiver.posts()
                and receiver.posts()[-1].headers["Authorization"] == "Bearer second"
            )

        daemon.wait_for_metric("klaxon_reloads_total", 2)
        daemon.wait_for(renewed, "the new token")
    assert "second" not in daemon.stderr()


def test_a_secret_file_that_goes_missing_keeps_its_value(scene):
    with Receiver() as slack:
        (scene.directory / "url").write_text(slack.url)
        with scene.daemon("--slack-url-file=url") as daemon:
            (scene.directory / "url").unlink()
            daemon.reload()
            daemon.wait_for(
                lambda: "KlaxonConfigInvalid" in json.dumps(slack.bodies()), "a message"
            )


def test_what_needs_a_restart_says_so(scene):
    with Daemon(scene.directory, config=scene.config()) as daemon:
        daemon.write_config(scene.config(state_dir="other"))
        daemon.reload()
        daemon.wait_for_log("`state_dir` takes effect at the next start")


def test_a_log_that_is_read_again_under_other_labels_repeats_no_old_episode(scene):
    scene.fault("blip", ago=3600)
    every_log = {"path": "*.log"}
    append(scene.directory / "b.log", klog("hello"))
    with scene.daemon(sources=[{"path": "app.log", "labels": {"tier": "a"}}, every_log]) as daemon:
        for sources in [{"path": "app.log", "labels": {"tier": "b"}}, every_log], [every_log]:
            daemon.write_config(scene.config(sources=sources))
            daemon.reload()
            scene.settle(daemon)
    assert changes(daemon) == []


SURGE = """
rules:
  - alert: Surge
    event: log
    where: message == "oops"
    anomaly: {of: rate, window: 1m, at_least: 30, factor: 3, learn: 90m}
    annotations: {summary: s}
"""


def test_a_baseline_outlives_a_reload_and_a_restart(scene):
    now = time.time()
    scene.rules.write_text(SURGE)
    append(scene.log, "".join(klog("oops", now - 30 * ago) for ago in range(400, 0, -1)))
    with scene.daemon() as daemon:
        scene.log.write_text("")  # so that it cannot be learned again
        daemon.reload()
        daemon.restart()
        append(scene.log, klog("oops") * 100)
        daemon.wait_for_alert("Surge")
