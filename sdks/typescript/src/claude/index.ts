// The API of @anthropic-ai/claude-agent-sdk, on snaffle and so on any model.

export type * from "../generated/claude.js";
export * from "./constants.js";
export type * from "./control.js";
export type * from "./hooks.js";
export { AbortError } from "./link.js";
export type { AnyZodRawShape, InferShape, SdkMcpToolDefinition } from "./mcp.js";
export { createSdkMcpServer, tool } from "./mcp.js";
export type * from "./messages.js";
export type * from "./options.js";
export { type Query, query, startup, type WarmQuery } from "./query.js";
export * from "./sessions.js";
export * from "./settings.js";
export type { SessionKey, SessionStore, SessionStoreEntry, SessionSummaryEntry } from "./store.js";
export { foldSessionSummary, InMemorySessionStore } from "./store.js";
export type { SDKSessionInfo, SessionMessage } from "./transcript.js";
