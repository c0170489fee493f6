// Keep a conversation on disk; then continue it and fork it from another process.

import { Agent } from "snaffle";
import { folder, offline } from "./sample.js";

const sessionDir = folder(); // By default, they go to your state directory.

const first = new Agent({ script: offline("Noted."), tools: [], sessionDir });
const { sessionId } = await first.run("The release is on Friday.");
await first.close();

await using agent = new Agent({ script: offline("Then it is on Monday.", "On Friday."), sessionDir });
const session = await agent.session(sessionId);
const fork = await session.fork();
console.log("fork:", (await fork.run("Suppose that it slips by three days.")).text);

const result = await session.run("When is the release?", { signal: AbortSignal.timeout(120_000) });
console.log("original:", result.text);
console.log("stored:", (await agent.sessions()).length);

// Output:
// fork: Then it is on Monday.
// original: On Friday.
// stored: 2
