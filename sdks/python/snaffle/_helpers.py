"""Functions that start a runtime for one job."""

from __future__ import annotations

import os

from ._agent import Agent
from ._model import Model
from ._process import find_binary
from ._tables import PROTOCOL_VERSION
from .errors import StoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncGenerator

    from typing_extensions import Unpack

    from ._async_stream import OnNotification
    from .options import AgentOptions, Prompt, Store
    from .types import Event, StoreCheck


class RuntimeInfo(Model):
    """The binary that agents use."""

    path: str
    version: str
    protocol_version: int


def runtime_info(executable: str | os.PathLike[str] | None = None) -> RuntimeInfo:
    """Which binary an agent would start, and its version."""
    path = find_binary(executable)
    with Agent(executable=path) as agent:
        hello = agent.client.initialize(protocol_version=PROTOCOL_VERSION)
    return RuntimeInfo(path=path, version=hello.version, protocol_version=hello.protocol_version)


def check_store(store: Store, executable: str | os.PathLike[str] | None = None) -> list[StoreCheck]:
    """Runs the store contract against an empty store of your own. Raises `StoreError` with each case that fails."""
    with Agent(store=store, config=False, executable=executable) as agent:
        checks = agent.client.store_check().checks
    if failures := [f"{check.name}: {check.failure}" for check in checks if check.failure is not None]:
        raise StoreError("\n  ".join(["the store breaks the contract:", *failures]))
    return checks


async def query(
    prompt: Prompt,
    *,
    session: str | None = None,
    on_notification: OnNotification | None = None,
    **options: Unpack[AgentOptions],
) -> AsyncGenerator[Event]:
    """Runs one prompt on an agent of its own, and yields its events."""
    from ._async_agent import AsyncAgent

    async with AsyncAgent(**options) as agent, agent.stream(prompt, session, on_notification=on_notification) as events:
        async for event in events:
            yield event
