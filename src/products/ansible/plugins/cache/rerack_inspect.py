"""Makes `ansible-playbook --syntax-check` also print what it has loaded, as one JSON line (see inspection.ts).

One start of Ansible then serves every check. This is a fact cache because that is the plugin which every version loads
before the playbook, and because a check must not touch the user's own cache. It must stay valid Python 2.7.
"""

from __future__ import absolute_import

import atexit
import gc
import json
import os
import sys

from ansible.executor.playbook_executor import PlaybookExecutor
from ansible.parsing.dataloader import DataLoader
from ansible.playbook import Playbook
from ansible.plugins.cache.memory import CacheModule as MemoryCache
from ansible.release import __version__

sys.path.append(os.path.join(os.path.dirname(__file__), os.pardir, "shared"))
import rerack_description

MARK = "RERACK-INSPECTION "

playbooks = []
load_playbook, run_playbooks = Playbook.load, PlaybookExecutor.run


class CacheModule(MemoryCache):
    pass


def load_and_keep_playbook(*args, **kwargs):
    playbooks.append(load_playbook(*args, **kwargs))
    return playbooks[-1]


def run_and_describe(executor):
    try:
        return run_playbooks(executor)
    finally:
        try:
            description = rerack_description.describe(playbooks, executor._variable_manager)
        except Exception as error:
            description = {"problem": type(error).__name__ + " in the inspection of Ansible " + __version__}
        sys.stdout.write("\n" + MARK + json.dumps(description) + "\n")
        sys.stdout.flush()


# This process only loads and leaves. Searching Ansible's own code for garbage would be a fifth of its time.
if hasattr(gc, "freeze"):
    gc.freeze()
    atexit.register(gc.freeze)

Playbook.load = staticmethod(load_and_keep_playbook)
DataLoader.load_from_file = rerack_description.load_and_keep_file
PlaybookExecutor.run = run_and_describe
