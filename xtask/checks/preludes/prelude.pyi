# The names that a Python fragment in the docs may use without defining them, beside all of `snaffle`.

from typing import Any

from snaffle import Agent, Session
from snaffle.claude import ClaudeAgentOptions as ClaudeAgentOptions

agent: Agent
session: Session
add: Any
confirm: Any
get_deployment: Any
last_seq: int
request: Any
run_tests: Any
token: str
