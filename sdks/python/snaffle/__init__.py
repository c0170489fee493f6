"""Run a tool-using agent on any model.

from snaffle import Agent

with Agent(model="claude-opus-5", cwd="repo") as agent:
    print(agent.run("Why does the deploy fail?").text)
"""

from ._agent import Agent as Agent
from ._agent import Session as Session
from ._callbacks import ToolContext as ToolContext
from ._extensions import ExtensionAPI as ExtensionAPI
from ._helpers import RuntimeInfo as RuntimeInfo
from ._helpers import check_store as check_store
from ._helpers import query as query
from ._helpers import runtime_info as runtime_info
from ._runtime import VERSION as _VERSION
from ._stream import Stream as Stream
from ._stream import Subscription as Subscription
from ._tools import Tool as Tool
from ._tools import tool as tool
from .errors import *  # noqa: F403
from .types import *  # noqa: F403

__version__ = _VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._async_agent import AsyncAgent as AsyncAgent
    from ._async_agent import AsyncSession as AsyncSession
    from ._async_stream import AsyncStream as AsyncStream
    from ._async_stream import AsyncSubscription as AsyncSubscription
    from .options import AgentOptions as AgentOptions
    from .options import CallOptions as CallOptions
    from .options import Prompt as Prompt
    from .options import Store as Store
else:

    def __getattr__(name):
        """Loads the parts that need asyncio or typing when they are first used."""
        if name == "__all__":
            return [*(name for name in globals() if not name.startswith(("_", "TYPE_"))), "AsyncAgent", "AsyncSession"]
        if name in ("AsyncAgent", "AsyncSession"):
            from . import _async_agent as module
        elif name in ("AsyncStream", "AsyncSubscription"):
            from . import _async_stream as module
        elif name in ("AgentOptions", "CallOptions", "Prompt", "Store"):
            from . import options as module
        else:
            raise AttributeError(f"module 'snaffle' has no attribute {name!r}")
        return getattr(module, name)
