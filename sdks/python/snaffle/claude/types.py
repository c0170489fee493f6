"""Every type, under the name `claude_agent_sdk.types`."""

from ._messages import *  # noqa: F403
from ._options import *  # noqa: F403
from ._permissions import *  # noqa: F403
from ._shapes import *  # noqa: F403
from ._shapes_by_hand import *  # noqa: F403
from ._store import SessionStore as SessionStore
from ._transcript import SDKSessionInfo as SDKSessionInfo
from ._transcript import SessionMessage as SessionMessage
