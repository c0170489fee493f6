// @anthropic-ai/claude-agent-sdk: one query, and so one CLI process, per session. Its tool loop reads files.
// The same program runs on snaffle: CLI_PATH names our binary, and SDK names the module to import.
import { createInterface } from "node:readline";

const { query } = await import(process.env.SDK);
const options = {
  env: {
    ...process.env,
    ANTHROPIC_BASE_URL: process.env.MODEL_URL,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
  pathToClaudeCodeExecutable: process.env.CLI_PATH,
  includePartialMessages: process.argv[2] === "stream",
};
const sessions = [];

/** Input that never ends keeps the session alive. */
async function* say(content) {
  yield { type: "user", message: { role: "user", content }, parent_tool_use_id: null };
  await new Promise(() => {});
}

for await (const line of createInterface({ input: process.stdin })) {
  const session = query({ prompt: say(line), options });
  sessions.push(session);
  let [message, deltas] = [undefined, 0];
  while (message?.type !== "result") {
    message = (await session.next()).value;
    if (message.event?.type === "content_block_delta") deltas++;
  }
  console.log(JSON.stringify({ chars: message.result.length, deltas }));
}
for (const session of sessions) session.close();
process.exit(0);
