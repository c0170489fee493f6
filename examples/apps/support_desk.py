"""A web service: many users chat at once, replies stream, and a refund waits until its user confirms it.

Usage: uvicorn support_desk:app, after `pip install starlette uvicorn`. It trusts the X-User header, so put it behind
a proxy that signs users in. Sessions are on disk: a parked refund outlives a restart.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from snaffle import Allow, AsyncAgent, AsyncSession, ConfigError, Deny, Park, SessionNotFound, ToolContext, tool


@tool(tier="write")
async def refund(order: int, context: ToolContext) -> str:
    """Refund one of the user's orders."""
    # The user comes from the session, never from the model.
    return f"Refunded order {order} to {context.metadata['user']}."


agent = AsyncAgent(
    system_prompt="You are a shop's support desk. Be brief.",
    tools=[refund],
    on_permission=lambda request: Park(),
    max_budget_usd=0.5,
)


def scripted(reply: dict[str, Any]) -> AsyncAgent:
    """The agent with one reply in place of a model, unless SNAFFLE_MODEL names one."""
    # Equal scripts count as one, which would soon be used up.
    unique = {**reply, "reasoning": uuid4().hex}
    return agent if os.environ.get("SNAFFLE_MODEL") else agent.with_options(script=[unique])


def user_of(request: Request) -> str:
    if not (user := request.headers.get("X-User")):
        raise HTTPException(401, "the X-User header is missing")
    return user


async def session_of(request: Request, agent: AsyncAgent = agent) -> AsyncSession:
    """The session in the path. Someone else's looks the same as none."""
    user = user_of(request)
    try:
        session = await agent.session(request.path_params["id"])
    except (SessionNotFound, ConfigError):  # The second is for an id that no session can have.
        raise HTTPException(404) from None
    if session.info.metadata.get("user") != user:
        raise HTTPException(404)
    return session


async def start_session(request: Request) -> Response:
    session = await agent.with_options(metadata={"user": user_of(request)}).session()
    return JSONResponse({"id": session.id}, 201)


async def send_message(request: Request) -> Response:
    """Answers once the message is stored. The reply comes as events."""
    session = await session_of(request, scripted({"tool_calls": [{"name": "refund", "input": {"order": 17}}]}))
    text = (await request.body()).decode(errors="replace")
    if not text.strip():
        raise HTTPException(400, "the message is empty")
    receipt = await session.submit(text, idempotency_key=request.headers.get("Idempotency-Key"))
    return JSONResponse({"message_id": receipt.message_id}, 202)


async def stream_events(request: Request) -> Response:
    """Server-sent events. A browser that reconnects sends Last-Event-ID, and misses nothing."""
    session, last = await session_of(request), request.headers.get("Last-Event-ID", "0")
    if not last.isdecimal():
        raise HTTPException(400, "Last-Event-ID must be a number")

    async def lines() -> AsyncIterator[str]:
        async with session.subscribe(after=int(last)) as events:
            async for event in events:
                place = "" if event.seq is None else f"id: {event.seq}\n"
                yield f"{place}data: {event.to_json()}\n\n"

    return StreamingResponse(lines(), media_type="text/event-stream")


async def list_approvals(request: Request) -> Response:
    pending = await (await session_of(request)).pending()
    return JSONResponse([{"id": call.id, "tool": call.tool, "input": call.input} for call in pending])


async def decide(request: Request) -> Response:
    """PUT confirms a parked call, and DELETE declines it. Either way the run goes on."""
    session, call_id = await session_of(request, scripted({"text": "That is settled."})), request.path_params["call"]
    if all(call.id != call_id for call in await session.pending()):
        raise HTTPException(404)
    result = await session.resolve(call_id, Allow() if request.method == "PUT" else Deny("the user declined"))
    return JSONResponse({"stop_reason": result.stop_reason, "text": result.text})


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    async with agent:
        yield


app = Starlette(
    lifespan=lifespan,
    routes=[
        Route("/sessions", start_session, methods=["POST"]),
        Route("/sessions/{id}/messages", send_message, methods=["POST"]),
        Route("/sessions/{id}/events", stream_events),
        Route("/sessions/{id}/approvals", list_approvals),
        Route("/sessions/{id}/approvals/{call}", decide, methods=["PUT", "DELETE"]),
    ],
)
