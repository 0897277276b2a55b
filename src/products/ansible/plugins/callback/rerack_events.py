"""Appends a playbook's events to a file for rerack, one JSON object a line (see events.ts).

It prints nothing and never writes a task's arguments. It must stay valid Python 2.7, for openshift-ansible 3.x.
"""

# Else Python 2 takes Ansible's `json` callback, its neighbour, for the json module.
from __future__ import absolute_import

import json
import logging
import os
import re
import signal
import sys
import threading
import time

from ansible import constants
from ansible.plugins.callback import CallbackBase

TEXT = type(b"".decode("ascii"))
KEPT_CHARACTERS = 8000
RETRY_CHARACTERS = 500
KEPT_ITEMS = 20
KEPT_DEPTH = 6
LENDING_SECONDS = 10
DESCRIBING_SECONDS = 180
TAKING_SECONDS = 5
SHOWN_CHARACTERS = 200000
REFUSALS = {
    "ssh": re.compile(
        r"Invalid/incorrect|Permission denied(, please| \([^)]*(password|keyboard))|Authentication failed"
    ),
    "sudo": re.compile(r"Incorrect su(do)? password|Sorry, try again|Duplicate become password prompt"),
}
# Arguments, and copies of what the result holds anyway.
DROPPED_KEYS = ("invocation", "item", "ansible_loop", "ansible_facts", "diff", "stdout_lines", "stderr_lines")
CAUSE_KEYS = ("msg", "reason", "stderr", "stdout", "module_stderr", "module_stdout", "rc", "cmd", "censored")


def shared_module(name):
    """The folder does not stay on the path, where it would be the playbook's too."""
    sys.path.append(os.path.join(os.path.dirname(__file__), os.pardir, "shared"))
    try:
        return __import__(name)
    finally:
        sys.path.pop()


SECRETS = shared_module("rerack_secrets")
as_text = SECRETS.as_text


def as_list(value):
    if not value:
        return []
    return [as_text(item) for item in (value if isinstance(value, (list, tuple)) else [value])]


def part(result, name):
    """Ansible 2.19 made these attributes public, and will drop the old names."""
    return getattr(result, name) if hasattr(result, name) else getattr(result, "_" + name)


def shorten(value, depth=0, kept=KEPT_CHARACTERS):
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if hasattr(value, "items"):
        keys = [key for key in value if key not in DROPPED_KEYS and not as_text(key).startswith("_ansible")]
        keys.sort(key=lambda key: key not in CAUSE_KEYS)
        first = keys[: 3 * KEPT_ITEMS] if depth < KEPT_DEPTH else []
        return {as_text(key): shorten(value[key], depth + 1) for key in first}
    if isinstance(value, (list, tuple)):
        return [shorten(item, depth + 1) for item in value[: KEPT_ITEMS if depth < KEPT_DEPTH else 0]]
    text = as_text(value)
    if len(text) <= 2 * kept:
        return text
    # Whole words only: half a secret would escape redaction.
    start, end = text[:kept].split(" ")[:-1], text[-kept:].split(" ")[1:]
    return " ".join(start + ["[...]"] + end)


def failure_of(values):
    dropped = [values.get("ansible_loop_var")]
    # Ansible 2.19 and later put a placeholder here.
    if "Traceback" not in as_text(values.get("exception")):
        dropped.append("exception")
    return shorten({key: values[key] for key in values if key not in dropped})


def action_of(task):
    return as_text(task.action).split(".")[-1]


def name_of(task):
    written = getattr(task, "_ds", None)
    # A templated name would show what no_log hides.
    if task.no_log and hasattr(written, "get") and "{{" in as_text(written.get("name")):
        return as_text(written["name"])
    return as_text(task.get_name()).strip()


def has_rescue(task):
    child, parent = task, task._parent
    while parent is not None:
        if getattr(parent, "rescue", None) and any(member._uuid == child._uuid for member in parent.block):
            return True
        child, parent = parent, getattr(parent, "_parent", None)
    return False


def open_to_append(path, flags=0):
    """None on a disk that is full or read-only: the playbook goes on without rerack's view of it."""
    try:
        return os.open(path, os.O_WRONLY | os.O_APPEND | flags, 0o600) if path else None
    except OSError:
        return None


def delegate_of(task):
    delegate = as_text(task.delegate_to or "")
    return delegate if delegate and "{{" not in delegate else None


def debug_text(values):
    hidden = ("changed", "failed", "item", "ansible_loop_var", "ansible_loop", values.get("ansible_loop_var"))
    said = {key: values[key] for key in values if key not in hidden and not as_text(key).startswith("_ansible")}
    value = said.get("msg", said)
    if isinstance(value, (TEXT, bytes)):
        return as_text(value)
    return as_text(json.dumps(value, indent=2, ensure_ascii=False, default=as_text))


class Describer(object):
    """Tells rerack what Ansible has loaded, so that it need not start a second Ansible to ask.

    That holds secrets, so it goes into a file without a name, which rerack empties once it has read it.
    """

    def __init__(self, path, display, announce):
        self._file = open_to_append(path)
        self._lock = getattr(display, "_lock", threading.Lock())
        self._announce = announce

    def tell(self, function, argument):
        """In a process of its own, so that nothing it templates or prints touches the run."""
        if self._file is None:
            return
        with self._lock:
            child = os.fork()
        if child == 0:
            try:
                self._write(function, argument)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        self._await_taking()

    def _write(self, function, argument):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(DESCRIBING_SECONDS)
        logging.disable(logging.CRITICAL)
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self._put(getattr(shared_module("rerack_description"), function)(argument))

    def tell_secrets(self, find, argument):
        secrets = self._file is not None and SECRETS.attempt(lambda: find(argument))
        if secrets and SECRETS.attempt(lambda: self._put({"hosts": [], "secrets": secrets})):
            self._await_taking()

    def _put(self, description):
        return os.write(self._file, (json.dumps(description) + "\n").encode("ascii"))

    def _await_taking(self):
        """Nothing more is printed until rerack knows the secrets."""
        deadline = time.time() + (TAKING_SECONDS if self._announce("described") else 0)
        while os.fstat(self._file).st_size > 0:
            if time.time() > deadline:
                self._file = None
                return
            time.sleep(0.01)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "rerack_events"
    CALLBACK_NEEDS_ENABLED = False
    CALLBACK_NEEDS_WHITELIST = False

    def __init__(self, *args, **kwargs):
        CallbackBase.__init__(self, *args, **kwargs)
        # Taken out of the environment, so that a playbook which a task starts does not report here too.
        path = os.environ.pop("RERACK_ANSIBLE_EVENTS", None)
        self._answers = os.environ.pop("RERACK_ANSIBLE_ANSWERS", None)
        # A local module's Python would read its source from the pipe one byte at a time.
        if os.environ.get("PYTHONUNBUFFERED") == "rerack":
            del os.environ["PYTHONUNBUFFERED"]
        self._questions = 0
        self._debugging = False
        self._pausing = None
        self._failed_items = {}
        self._shows = bool(os.environ.pop("RERACK_ANSIBLE_SHOW", None))
        self._describer = Describer(os.environ.pop("RERACK_ANSIBLE_DESCRIPTION", None), self._display, self._emit)
        self._secrets = SECRETS.RunningSecrets()
        self._has_new_facts = False
        self._plays = []
        self._play = None
        self._described = {}
        self._troubled = {}
        self._logins = set()
        self._file = open_to_append(path, os.O_CREAT)
        self.disabled = self._file is None

    def _emit(self, event, **fields):
        fields.update(event=event, at=round(time.time(), 3))
        try:
            os.write(self._file, (json.dumps(fields, sort_keys=True) + "\n").encode("ascii"))
        except OSError:
            # A full disk must not put a warning on every task.
            self.disabled = True
        return not self.disabled

    def _ask_for_terminal(self, kind, name):
        self._emit("prompt", kind=kind, name=name, terminal=os.isatty(0))
        self._await_answer()

    def _await_answer(self):
        """At a terminal, rerack adds one byte to the answers file once its display is out of the way."""
        self._questions += 1
        deadline = time.time() + (0 if self.disabled else LENDING_SECONDS)
        has_file = self._answers and os.path.exists(self._answers)
        while has_file and os.path.getsize(self._answers) < self._questions and time.time() < deadline:
            time.sleep(0.02)

    def _watch_debugger(self, enabled):
        if enabled and not self._debugging:
            self._debugging = True
            self._ask_for_terminal("debugger", "debugger")

    def _tell_new_facts(self):
        if self._has_new_facts:
            self._has_new_facts = False
            self._describer.tell_secrets(self._secrets.of_facts, self._play.get_variable_manager())

    def _start_task(self, task, **fields):
        self._pausing = None
        self._tell_new_facts()
        self._describer.tell_secrets(self._secrets.of_task, task)
        gathering = action_of(task) in ("gather_facts", "setup") and task.name == "Gathering Facts"
        if gathering or action_of(task) == "meta" or "answers" in fields:
            fields.update(uncounted=True)
        self._emit("task", id=as_text(task._uuid), name=name_of(task), gathering=gathering, **fields)
        self._watch_debugger(getattr(task, "debugger", None) not in (None, "never"))
        if action_of(task) == "pause":
            timed = "seconds" in task.args or "minutes" in task.args
            self._ask_for_terminal("timer" if timed else "pause", name_of(task))
            if not timed and os.isatty(0):
                self._pausing = task._uuid
                watcher = threading.Thread(target=self._end_on_hangup, args=(task._uuid,))
                watcher.daemon = True
                watcher.start()

    def _end_on_hangup(self, pause):
        """A pause reads a closed terminal for ever, and a question that was not answered is no yes."""
        while self._pausing == pause and os.isatty(0):
            time.sleep(0.2)
        if self._pausing == pause:
            self._emit("hangup")
            for ending in (signal.SIGINT, signal.SIGTERM):
                os.kill(os.getpid(), ending)
                time.sleep(3)

    def _emit_for(self, event, result, **fields):
        host, task = part(result, "host"), part(result, "task")
        self._emit(event, host=as_text(host.get_name()), id=as_text(task._uuid), **fields)

    def _show(self, result, text):
        self._emit_for("show", result, text=text[:SHOWN_CHARACTERS])

    def _show_debug(self, result):
        values = part(result, "result")
        is_summary = "results" in values and (part(result, "task").loop or part(result, "task").loop_with)
        if self._shows and action_of(part(result, "task")) == "debug" and not is_summary and "censored" not in values:
            self._show(result, debug_text(values))

    def _note_login(self, result, kind, accepted):
        login = (delegate_of(part(result, "task")) or as_text(part(result, "host").get_name()), kind, accepted)
        if login not in self._logins:
            self._logins.add(login)
            self._emit("login", host=login[0], kind=kind, accepted=accepted)

    def _note_success(self, result):
        values, task = part(result, "result"), part(result, "task")
        if "invocation" in values or "rc" in values or action_of(task) == "gather_facts":
            for kind in ("ssh", "sudo") if task.become is True else ("ssh",):
                self._note_login(result, kind, True)
        if action_of(task) == "include_vars" and "censored" in values:
            self._describer.tell_secrets(self._secrets.of_hidden_file, self._play.get_variable_manager())
        elif action_of(task) in ("set_fact", "include_vars"):
            self._has_new_facts = True
        self._show_debug(result)

    def _note_trouble(self, result, kind):
        values, task = part(result, "result"), part(result, "task")
        for name in filter(None, (as_text(part(result, "host").get_name()), delegate_of(task))):
            self._troubled[name] = self._play
        said = json.dumps(failure_of(values))
        host = delegate_of(task) or as_text(part(result, "host").get_name())
        # What no_log hides may be a refusal too.
        is_hidden = "censored" in values and (kind == "ssh" or task.become) and (host, kind, True) not in self._logins
        for one in ("ssh", "sudo") if kind == "ssh" else ("sudo",):
            # ssh sends no password to a host whose key has changed.
            if (REFUSALS[one].search(said) and "HAS CHANGED" not in said) or (is_hidden and one == kind):
                self._note_login(result, one, False)

    def _finish(self, result, status, **fields):
        task = part(result, "task")
        if self._pausing == task._uuid:
            self._pausing = None
        items = self._failed_items.pop((part(result, "host").get_name(), task._uuid), [])
        if status in ("failed", "rescued", "unreachable"):
            values = dict(part(result, "result"))
            if items:
                values.pop("results", None)
            fields.update(details=failure_of(values), items=items, path=as_text(task.get_path() or ""))
            delegate = next((item["delegate"] for item in items if "delegate" in item), delegate_of(task))
            if delegate:
                fields.update(delegate=delegate)
        self._emit_for("result", result, status=status, **fields)

    def v2_playbook_on_start(self, playbook):
        plays = playbook.get_plays()
        self._plays = [play._uuid for play in plays]
        if plays:
            self._described = dict(plays[0].get_variable_manager()._inventory.hosts)
            self._describer.tell("describe_before_run", playbook)
        self._emit("playbook", plays=len(plays))
        self._await_answer()

    def v2_playbook_on_vars_prompt(self, varname, *args, **kwargs):
        self._ask_for_terminal("variable", as_text(varname))
        if not self._answers:
            return
        display = self._display

        def prompt_after_output(*args, **kwargs):
            """A prompt goes straight to the terminal, and must not overtake "values do not match" on its way there."""
            self._ask_for_terminal("variable", as_text(varname))
            return type(display).prompt(*args, **kwargs)

        display.prompt = prompt_after_output

    def v2_playbook_on_play_start(self, play):
        hosts = play.get_variable_manager()._inventory.get_hosts(play.hosts)
        self._play = play
        added = [host for host in hosts if not host.implicit and self._described.get(host.name) is not host]
        if added:
            self._described.update((host.name, host) for host in added)
            self._describer.tell("describe_hosts", [(host.name, play) for host in added])
        place = {"number": self._plays.index(play._uuid) + 1} if play._uuid in self._plays else {}
        name, pattern = as_text(play.get_name()).strip(), ",".join(as_list(play.hosts))
        self._emit("play", name=name, pattern=pattern, hosts=len(hosts), **place)
        self._watch_debugger(play.strategy == "debug" or getattr(constants, "ENABLE_TASK_DEBUGGER", False))

    def v2_playbook_on_no_hosts_matched(self):
        self._emit("no-hosts")

    def v2_playbook_on_no_hosts_remaining(self):
        self._emit("aborted")

    def v2_playbook_on_task_start(self, task, is_conditional):
        self._start_task(task)

    def v2_playbook_on_handler_task_start(self, task):
        self._start_task(task, answers=as_list(task.name) + as_list(task.get_name()) + as_list(task.listen))

    def v2_runner_on_start(self, host, task):
        self._emit("start", host=as_text(host.get_name()), id=as_text(task._uuid))

    def v2_runner_on_ok(self, result):
        values, task = part(result, "result"), part(result, "task")
        # openshift-ansible records its phases with set_stats. Other statistics may hold anything.
        for key, phase in ((values.get("ansible_stats") or {}).get("data") or {}).items():
            if as_text(key).startswith("installer_phase_"):
                fields = phase if hasattr(phase, "items") else {"status": phase}
                kept = {name: as_text(fields[name]) for name in ("title", "status", "playbook") if name in fields}
                self._emit("phase", key=as_text(key), **kept)
        self._note_success(result)
        if values.get("changed"):
            self._finish(result, "changed", notify=as_list(task.notify))
        else:
            self._finish(result, "ok")

    def v2_runner_on_skipped(self, result):
        self._finish(result, "skipped")

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._note_trouble(result, "sudo")
        self._finish(
            result, "ignored" if ignore_errors else "rescued" if has_rescue(part(result, "task")) else "failed"
        )

    def v2_runner_on_unreachable(self, result):
        self._note_trouble(result, "ssh")
        ignored = getattr(part(result, "task"), "ignore_unreachable", False)
        self._finish(result, "ignored" if ignored else "unreachable")

    def v2_runner_retry(self, result):
        values, task = part(result, "result"), part(result, "task")
        self._emit_for(
            "retry",
            result,
            number=values.get("attempts", 0),
            # `retries` counts the first try too.
            limit=values.get("retries", 1) - 1,
            details={
                key: shorten(values[key], kept=RETRY_CHARACTERS) for key in CAUSE_KEYS if key in values and key != "cmd"
            },
            forgiven=bool(task.ignore_errors or task.failed_when or has_rescue(task)),
        )

    def v2_on_file_diff(self, result):
        values = part(result, "result")
        for one in (values.get("results") or [values]) if self._shows else []:
            text = self._get_diff(one["diff"]) if one.get("diff") and one.get("changed") else ""
            if text:
                self._show(result, as_text(text))

    def v2_runner_item_on_ok(self, result):
        self._note_success(result)
        self._emit_for("item", result)

    def v2_runner_item_on_failed(self, result):
        values = part(result, "result")
        self._note_trouble(result, "ssh" if values.get("unreachable") else "sudo")
        items = self._failed_items.setdefault((part(result, "host").get_name(), part(result, "task")._uuid), [])
        if len(items) < KEPT_ITEMS:
            label = None if "censored" in values else values.get("_ansible_item_label", values.get("item"))
            items.append({"label": shorten(as_text(label)), "details": failure_of(values)})
            if delegate_of(part(result, "task")):
                items[-1].update(delegate=delegate_of(part(result, "task")))
        self._emit_for("item", result)

    def v2_playbook_on_stats(self, stats):
        self._tell_new_facts()
        failed = sorted(as_text(host) for host, count in stats.failures.items() if count > 0)
        if failed or stats.dark:
            # As they stand now, after add_host and set_fact.
            self._describer.tell("describe_hosts", list(self._troubled.items()))
        recap = [dict(stats.summarize(host), host=as_text(host)) for host in sorted(stats.processed)]
        self._emit("stats", failed=failed, recap=recap)
