// Vercel's AI SDK through ai-sdk-provider-claude-code, which imports the package that the alias replaces.

import { generateText, streamText } from "ai";
import { claudeCode, createSdkMcpServer, tool } from "ai-sdk-provider-claude-code";
import { z } from "zod";

const add = tool("add", "Adds.", { a: z.number(), b: z.number() }, async ({ a, b }) => ({
  content: [{ type: "text", text: `ZZsum${a + b}` }],
}));
const mcpServers = { calc: createSdkMcpServer({ name: "calc", tools: [add] }) };
const call = { model: claudeCode("sonnet", { mcpServers, allowedTools: ["mcp__calc"] }), prompt: "Add them." };
const [whole, streamed] = [(await generateText(call)).text, await streamText(call).text];
console.log(whole === streamed ? whole : { whole, streamed });
