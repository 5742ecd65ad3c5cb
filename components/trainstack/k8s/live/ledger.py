"""Reads the notifier's ledger."""

from trainstack.k8s.live.api import Api
from trainstack.k8s.manifests.notifier import ledger_name
from trainstack.ops.state import LiveError
from trainstack.plan.identity import Names
from trainstack.runtime.formats import LedgerJson
from trainstack.runtime.notifier import ledger_in


def read_ledger(api: Api, names: Names) -> LedgerJson | None:
    """Return None if the stack has none, or this user may not read it."""
    try:
        return ledger_in(api.call(api.core.read_namespaced_config_map, ledger_name(names), api.namespace))
    except LiveError as error:
        if error.transient:
            raise
        return None
