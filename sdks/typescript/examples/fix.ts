// Has an agent fix a folder's failing tests, and shows its progress. Usage: fix.ts FOLDER [MODEL]

import { Agent, Deny } from "snaffle";

const [cwd, model] = process.argv.slice(2);

await using agent = new Agent({
  cwd,
  model,
  onPermission: (request) => (request.destructive ? Deny("nothing may be deleted") : undefined),
});

const stream = agent.stream("Run the tests, and fix what fails.");
for await (const event of stream) {
  if (event.type === "text_delta") process.stdout.write(event.text);
  if (event.type === "tool_started") console.log(`\n[${event.tool}]`);
}
console.log(`\n${stream.result?.usage.outputTokens} output tokens`);
