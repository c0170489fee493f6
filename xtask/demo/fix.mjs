// The demo's JavaScript program. Usage: node fix.mjs OPTIONS_AS_JSON PROMPT

import { Agent } from "../../sdks/typescript/dist/index.js";

const [json, prompt] = process.argv.slice(2);
const { script, ...options } = JSON.parse(json);

const agent = new Agent({
  ...options,
  script: script?.map(({ tool_calls, ...reply }) => ({ ...reply, toolCalls: tool_calls })),
  store: "memory",
  // The rule matters only where there is no sandbox; inside one, commands need no approval.
  allow: ["bash(python3 -m unittest*)"],
});
try {
  for await (const event of agent.stream(prompt)) {
    if (event.type === "text_delta") process.stdout.write(event.text);
    if (event.type === "tool_started") console.log(`  [${event.tool}] ${JSON.stringify(event.input).slice(0, 100)}`);
  }
} finally {
  await agent.close();
}
