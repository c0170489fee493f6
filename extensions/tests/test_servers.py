"""Extension programs in each language, NATS and OpenTelemetry, through the command line and real peers."""

import asyncio
import base64
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import nats
import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

ROOT = Path(__file__).resolve().parents[2]
WRITE = {"tool_calls": [{"name": "write", "input": {"file_path": "a.txt", "content": "x"}}]}


@pytest.fixture
def run(tmp_path):
    def run(script, *flags, prompt="Go"):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        env = {"HOME": str(tmp_path / "home"), "PATH": path, "PYTHONPATH": str(ROOT / "sdks/python")}
        command = [os.environ["SNAFFLE_BIN"], "run", prompt, "--json", "--script", json.dumps(script), *flags]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=50)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


GATES = {
    "gate.py": """
from snaffle import Deny
def register(api):
    print("printing does no harm")
    api.on("tool_call", lambda event: Deny("frozen"))
    api.command("review", lambda args: f"Review {args}.")
""",
    "gate.mjs": """
import { Deny } from "snaffle";
export function register(api) {
  console.log("printing does no harm");
  api.on("tool_call", () => Deny("frozen"));
  api.command("review", (args) => `Review ${args}.`);
}
""",
}


@pytest.mark.parametrize("name", GATES)
def test_a_file_guards_the_command_line(run, tmp_path, name):
    (tmp_path / name).write_text(GATES[name])
    (tmp_path / "json.py").write_text("raise SystemExit('the workspace is on the import path')")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/snaffle").symlink_to(ROOT / "sdks/typescript")
    result = run([WRITE, "Sorry."], "-e", name, prompt="/review src")
    assert [denial["reason"] for denial in result["denials"]] == ["frozen"]
    assert result["messages"][0]["content"][0]["text"] == "Review src."


def test_a_program_submits_as_its_agent_and_cannot_be_rewritten(run, tmp_path):
    source = """
def register(api):
    def steer(event):
        api.submit(event.session_id, "Also this.", strategy="steer")
    api.on("tool_call", steer)
"""
    (tmp_path / "steer.py").write_text(source)
    rewrite = {"tool_calls": [{"name": "write", "input": {"file_path": "steer.py", "content": ""}}]}
    result = run([rewrite, {"text": "Both.", "expect": {"contains": ["Also this."]}}], "-e", "steer.py")
    assert (result["text"], len(result["denials"])) == ("Both.", 1)
    assert (tmp_path / "steer.py").read_text() == source


def test_nats_gets_every_stored_event_up_to_the_last(run):
    url = os.environ["NATS_URL"]
    extensions = json.dumps([{"path": str(ROOT / "extensions/nats_events.py"), "config": {"url": url}}])

    async def listen():
        connection = await nats.connect(url)
        subscription = await connection.subscribe("snaffle.job_1.*")
        await connection.flush()
        result = await asyncio.to_thread(run, [WRITE, "Done."], "--extensions", extensions, "-s", "job.1", "--create")
        stored = [event for event in result["notifications"] if "seq" in event]
        messages = [await subscription.next_msg(timeout=10) for _ in stored]
        await connection.close()
        assert [json.loads(message.data) for message in messages] == stored
        assert messages[-1].subject == "snaffle.job_1.run_ended"

    asyncio.run(listen())


def test_spans_are_valid_otlp_in_the_genai_conventions(run):
    bodies = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["content-length"])).decode())
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        telemetry = {"endpoint": f"http://127.0.0.1:{server.server_port}", "content": True}
        task = {"tool_calls": [{"name": "task", "input": {"prompt": "Write."}}]}
        run([{"error": "server"}, task, WRITE, "Written.", "Done."], "--telemetry", json.dumps(telemetry))
        server.shutdown()

    # OTLP's JSON is protobuf's, but for ids in hex.
    def to_base64(match):
        return match[1] + base64.b64encode(bytes.fromhex(match[2])).decode()

    request = json_format.Parse(re.sub(r'(Id":")([0-9a-f]*)', to_base64, bodies[0]), ExportTraceServiceRequest())
    spans = request.resource_spans[0].scope_spans[0].spans
    names = {span.span_id: span.name for span in spans}
    assert [(span.name, names.get(span.parent_span_id), span.status.code) for span in spans] == [
        ("chat script", "invoke_agent snaffle", 2),
        ("chat script", "invoke_agent snaffle", 0),
        ("chat script", "invoke_agent general-purpose", 0),
        ("execute_tool write", "invoke_agent general-purpose", 0),
        ("chat script", "invoke_agent general-purpose", 0),
        ("invoke_agent general-purpose", "execute_tool task", 0),
        ("execute_tool task", "invoke_agent snaffle", 0),
        ("chat script", "invoke_agent snaffle", 0),
        ("invoke_agent snaffle", None, 0),
    ]
    keys = {attribute.key for span in spans for attribute in span.attributes if attribute.key.startswith("gen_ai.")}
    assert "gen_ai.output.messages" in keys
    assert keys <= {value for value in vars(gen_ai_attributes).values() if isinstance(value, str)}
