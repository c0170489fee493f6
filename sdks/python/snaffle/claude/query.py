"""`query`: one session, from start to end."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from ._link import Link, visible
from ._messages import Message
from ._options import ClaudeAgentOptions
from ._transport import Transport


async def query(
    *,
    prompt: str | AsyncIterable[dict[str, Any]],
    options: ClaudeAgentOptions | None = None,
    transport: Transport | None = None,
) -> AsyncIterator[Message]:
    """Runs a prompt, or a stream of them, and yields every message. An error result is yielded and then raised."""
    link = Link(options or ClaudeAgentOptions(), transport)
    try:
        await link.open()
        link.feed(prompt)
        while data := await link.receive():
            if message := visible(data):
                yield message
    finally:
        await link.close()
