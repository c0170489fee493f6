"""OpenInference's instrumentation, which patches the package and adds hooks of its own."""

import asyncio

import snaffle.claude

snaffle.claude.install()

import claude_agent_sdk as sdk  # noqa: E402
from openinference.instrumentation.claude_agent_sdk import ClaudeAgentSDKInstrumentor  # noqa: E402
from opentelemetry.sdk.trace import TracerProvider  # noqa: E402
from opentelemetry.sdk.trace.export import SimpleSpanProcessor  # noqa: E402
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter  # noqa: E402

spans, provider = InMemorySpanExporter(), TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(spans))
ClaudeAgentSDKInstrumentor().instrument(tracer_provider=provider)


@sdk.tool("add", "Adds.", {"a": int, "b": int})
async def add(data):
    return {"content": [{"type": "text", "text": f"ZZsum{data['a'] + data['b']}"}]}


async def main():
    servers = {"calc": sdk.create_sdk_mcp_server("calc", tools=[add])}
    options = sdk.ClaudeAgentOptions(mcp_servers=servers, allowed_tools=["mcp__calc"])
    async for _ in sdk.query(prompt="Add them.", options=options):
        pass
    async with sdk.ClaudeSDKClient(options) as client:
        await client.query("Add them.")
        async for _ in client.receive_response():
            pass


asyncio.run(main())
found = [span.attributes for span in spans.get_finished_spans() if span.attributes["openinference.span.kind"] != "LLM"]
assert [each["openinference.span.kind"] for each in found] == ["TOOL", "AGENT"] * 2, found
print(found[-1]["output.value"])
