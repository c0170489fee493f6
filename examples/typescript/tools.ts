// Give the agent your own function, and get a typed answer. Both schemas are zod's.

import { Agent, tool } from "snaffle";
import { z } from "zod";
import { offline } from "./sample.js";

const getDeployment = tool({
  name: "get_deployment",
  description: "Look up what is deployed.",
  tier: "read",
  inputSchema: z.object({ service: z.string(), stage: z.enum(["test", "live"]) }),
  run: ({ service, stage }) => ({ service, version: stage === "live" ? "2.4" : "2.5" }),
});

const script = offline(
  { name: "get_deployment", input: { service: "web", stage: "live" } },
  { expect: { contains: ["2.4"] }, text: '{"version": "2.4"}' },
);

await using agent = new Agent({ script, tools: [getDeployment], store: "memory" });
const { output } = await agent.run("Which version of web is live?", {
  outputSchema: z.object({ version: z.string() }),
});
console.log(output?.version);

// Output:
// 2.4
