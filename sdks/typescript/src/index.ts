// snaffle: run a tool-using agent on any model.

/// <reference lib="esnext.disposable" preserve="true" />

export { Agent, type AgentRunOptions, checkStore, type QueryOptions, query, runtimeInfo } from "./agent.js";
export type { RunOptions, RunStream, SubmitOptions, WatchOptions } from "./caller.js";
export { Allow, Ask, Deny, file, image, Park, type Prompt } from "./content.js";
export type { ExtensionApi, ExtensionSource, Register } from "./extension.js";
export { Client, type Methods, type RequestOptions } from "./generated/client.js";
export * from "./generated/errors.js";
export type { Store } from "./generated/store.js";
export * from "./generated/types.js";
export type { HookFunction, HookMap, PermissionFunction } from "./hooks.js";
export type { Listener } from "./host.js";
export type { ScriptStep } from "./options.js";
export type { Schema, StandardSchema } from "./schema.js";
export { serveExtension } from "./serve.js";
export { type ForkOptions, Session, type Subscription } from "./session.js";
export { type CallbackContext, type Tool, type ToolContext, ToolReply, tool } from "./tool.js";
