// The driver for the TypeScript SDK. bench/driver.py has the protocol.
import { createInterface } from "node:readline";
import { Agent, Allow, tool } from "../../sdks/typescript/dist/index.js";

const mode = process.argv[2];
const takes = (name, type) => ({ type: "object", properties: { [name]: { type } }, required: [name] });
const ping = tool({
  name: "ping",
  description: "Answers pong.",
  tier: "read",
  inputSchema: takes("n", "integer"),
  run: ({ n }) => `pong-${n}`,
});
const echo = tool({
  name: "echo",
  description: "Repeats the text.",
  tier: mode === "permission" ? "write" : "read",
  inputSchema: takes("text", "string"),
  run: ({ text }) => text,
});
const options = {
  tool: { tools: ["read", "write", "edit", "bash", "ls", "grep", "find", ping] },
  echo: { tools: [echo] },
  hooks: { tools: [echo], hooks: { tool_call: () => {}, tool_result: () => {} } },
  permission: { tools: [echo], onPermission: () => Allow() },
};
const { MODEL: model, MODEL_URL: baseUrl } = process.env;
const agent = new Agent({ model, baseUrl, apiKey: "dummy", maxTurns: 2000, ...options[mode] });
const sessions = [];

async function stored(verb, id) {
  if (verb === "list") return (await agent.client.sessionList({ limit: 50 })).sessions.length;
  const session = await agent.session(id);
  if (verb === "open") return JSON.stringify(await session.usage()).length;
  return (verb === "fork" ? (await session.fork()).id : await session.export("html")).length;
}

async function load(count) {
  const delays = [];
  let deltas = 0;
  const follow = async () => {
    for await (const event of agent.stream("Go.")) {
      if (event.type !== "text_delta") continue;
      const now = (performance.timeOrigin + performance.now()) * 1000;
      for (const sent of event.text.trimEnd().split(" ")) delays.push(Math.round(now - Number(sent)));
      deltas++;
    }
  };
  await Promise.all(Array.from({ length: count }, follow));
  return { delays, deltas };
}

async function answer(line) {
  if (mode === "load") return load(Number(line));
  if (mode === "stored") return { chars: await stored(...line.split(" ")) };
  const session = await agent.session();
  sessions.push(session);
  if (mode !== "stream") return { chars: (await session.run(line)).text.length, deltas: 0 };
  const seen = { chars: 0, deltas: 0 };
  for await (const event of session.stream(line)) {
    if (event.type !== "text_delta") continue;
    seen.chars += event.text.length;
    seen.deltas++;
  }
  return seen;
}

for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await answer(line)));
await agent.close();
