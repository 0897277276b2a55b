"""Finds the secrets among Ansible's variables, as pairs of name and value. It must stay valid Python 2.7."""

from __future__ import absolute_import

import re

TEXT = type(b"".decode("ascii"))
# Only a first sieve: rerack judges the names.
MAYBE_SECRET = re.compile(r"pass|pw|psk|cak|secret|token|key|credential|webhook", re.IGNORECASE)
# The name for what is a secret whatever it is called, with all that it holds.
ALL_SECRET = "secrets"


def attempt(work, fallback=None):
    """A value may be undefined, or locked in a vault, until the playbook really runs."""
    try:
        return work()
    except Exception:
        return fallback


def as_text(value):
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else TEXT(value)


def is_vaulted(value):
    return type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString")


def is_vault_file(path):
    with open(path, "rb") as file:
        return file.read(14) == b"$ANSIBLE_VAULT"


def resolve(value, templar):
    text = attempt(lambda: as_text(value if is_vaulted(value) or not templar else templar.template(value)))
    return None if value is None or text is None or "{{" in text else text


def find_secrets(value, name, templar, found):
    if hasattr(value, "items"):
        for key, inner in value.items():
            # Each entry of `passwords: {root: x}` is one, though its own name does not say so.
            inherits = as_text(name).lower().endswith(("passwords", ALL_SECRET))
            find_secrets(inner, name if inherits else key, templar, found)
    elif isinstance(value, (list, tuple)):
        for inner in value:
            find_secrets(inner, name, templar, found)
    elif is_vaulted(value):
        found.add((ALL_SECRET, resolve(value, templar)))
    elif not isinstance(value, bool) and MAYBE_SECRET.search(as_text(name)):
        found.add((as_text(name), resolve(value, templar)))


def find_in_files(files, templar, found):
    for path, data in files.items():
        find_secrets(data, ALL_SECRET if attempt(lambda path=path: is_vault_file(path)) else "", templar, found)


class RunningSecrets(object):
    """Those that only the run brings. It templates nothing, so it can work inside the playbook's own process."""

    def __init__(self):
        self._told = set()
        self._seen = {}

    def of_task(self, task):
        found = set()
        find_secrets(task.get_vars(), "", None, found)
        return self._untold(found)

    def of_facts(self, manager, name_for_all=None):
        """Taken from where Ansible keeps them, since no_log hides them from a task's result."""
        found = set()
        for kind, cache in enumerate((manager._nonpersistent_fact_cache, manager._vars_cache)):
            for host, facts in list(cache.items()):
                for name, value in list(facts.items()):
                    is_registered = hasattr(value, "items") and "changed" in value
                    if not is_registered and self._seen.get((kind, host, name)) is not value:
                        self._seen[kind, host, name] = value
                        find_secrets(value, name_for_all or name, None, found)
        return self._untold(found)

    def of_hidden_file(self, manager):
        """For an include_vars that has just hidden its result, as it does when it reads a vault."""
        return self.of_facts(manager, ALL_SECRET)

    def _untold(self, found):
        new = [pair for pair in found - self._told if pair[1]]
        self._told.update(new)
        return new
