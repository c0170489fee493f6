"""The API of claude-agent-sdk, on snaffle and so on any model.

from snaffle.claude import ClaudeAgentOptions, query

async for message in query(prompt="Hi", options=ClaudeAgentOptions(model="gpt-5.6-terra")):
    print(message)
"""

from ._errors import ClaudeSDKError as ClaudeSDKError
from ._errors import CLIConnectionError as CLIConnectionError
from ._errors import CLIJSONDecodeError as CLIJSONDecodeError
from ._errors import CLINotFoundError as CLINotFoundError
from ._errors import ProcessError as ProcessError
from ._errors import ResultError as ResultError
from ._install import install as install
from ._mcp import create_sdk_mcp_server as create_sdk_mcp_server
from ._sessions import delete_session as delete_session
from ._sessions import fork_session as fork_session
from ._sessions import get_session_info as get_session_info
from ._sessions import get_session_messages as get_session_messages
from ._sessions import get_subagent_messages as get_subagent_messages
from ._sessions import list_sessions as list_sessions
from ._sessions import list_subagents as list_subagents
from ._sessions import rename_session as rename_session
from ._sessions import tag_session as tag_session
from ._store import InMemorySessionStore as InMemorySessionStore
from ._store import delete_session_via_store as delete_session_via_store
from ._store import fork_session_via_store as fork_session_via_store
from ._store import get_session_info_from_store as get_session_info_from_store
from ._store import get_session_messages_from_store as get_session_messages_from_store
from ._store import get_subagent_messages_from_store as get_subagent_messages_from_store
from ._store import import_session_to_store as import_session_to_store
from ._store import list_sessions_from_store as list_sessions_from_store
from ._store import list_subagents_from_store as list_subagents_from_store
from ._store import rename_session_via_store as rename_session_via_store
from ._store import tag_session_via_store as tag_session_via_store
from ._tools import SdkMcpTool as SdkMcpTool
from ._tools import ToolAnnotations as ToolAnnotations
from ._tools import tool as tool
from ._transcript import ForkSessionResult as ForkSessionResult
from ._transcript import fold_session_summary as fold_session_summary
from ._transcript import project_key_for_directory as project_key_for_directory
from ._transport import Transport as Transport
from ._version import __version__ as __version__
from .client import ClaudeSDKClient as ClaudeSDKClient
from .query import query as query
from .types import *  # noqa: F403
