// Tools that run in this program.

import { isObject } from "./codec.js";
import { type Prompt, toBlocks } from "./content.js";
import { ConfigError } from "./generated/errors.js";
import type { HostTool, Metadata, Tier, ToolCallParams, ToolCallResult } from "./generated/types.js";
import type { Scope } from "./host.js";
import { parse, type Schema, toJsonSchema } from "./schema.js";

/** What a hook or `onPermission` is given besides its event. */
export interface CallbackContext {
  /** Aborts when the answer is no longer wanted: the run was interrupted, or the time is up. */
  readonly signal: AbortSignal;
}

/** What a tool is given besides its input. */
export interface ToolContext extends CallbackContext {
  readonly sessionId: string;
  readonly callId: string;
  /** The session's metadata. */
  readonly metadata: Metadata;
}

/** A tool of your own. */
export interface Tool<Input = unknown> {
  name: string;
  /** What it does and when to use it, for the model. */
  description: string;
  /** What it can do, which decides whether a call needs approval. */
  tier: Tier;
  /** Its arguments. Default: none. */
  inputSchema?: Schema<Input> | undefined;
  /** Returns a string, an image, any JSON value, or a `ToolReply`. What it throws goes to the model as an error. */
  run(input: Input, context: ToolContext): unknown;
}

/** A tool's result in full: what the model sees, a value for programs, and whether it failed. */
export class ToolReply {
  readonly result: ToolCallResult;

  constructor({ content, ...rest }: { content?: Prompt | undefined; value?: unknown; isError?: boolean | undefined }) {
    this.result = { content: content === undefined ? undefined : toBlocks(content), ...rest };
  }
}

const TOOL_FORM = 'tool({ name, description, tier: "read" | "write" | "exec", inputSchema, run })';

/** Defines a tool. With a Standard Schema, the type of `run`'s input follows from it. */
export function tool<Input = Record<string, unknown>>(definition: Tool<Input>): Tool<Input> {
  if (typeof definition !== "object") throw new ConfigError(`write ${TOOL_FORM}`);
  return definition;
}

export function contextOf<T extends object>(signal: () => AbortSignal, fields: T): T & CallbackContext {
  return {
    ...fields,
    get signal() {
      return signal();
    },
  };
}

export function registerTool(definition: Tool, scope: Scope): HostTool {
  // Under another name, the schema would be ignored and the model told of no arguments.
  const misnamed = isObject(definition) && ["schema", "parameters", "input_schema"].some((key) => key in definition);
  if (typeof definition?.run !== "function" || !definition.tier || (misnamed && !definition.inputSchema)) {
    throw new ConfigError(`the tool \`${definition?.name}\` is incomplete; write ${TOOL_FORM}`);
  }
  const { name, description, tier, inputSchema } = definition;
  const schema = inputSchema ? toJsonSchema(inputSchema) : { type: "object", properties: {} };
  const callback = scope.callback(name, async ({ input, sessionId, callId, metadata }: ToolCallParams, signal) => {
    const context = contextOf(signal, { sessionId, callId, metadata });
    return toResult(await definition.run(await parse(inputSchema, input), context));
  });
  return { callback, name, description, tier, inputSchema: schema };
}

function toResult(value: unknown): ToolCallResult {
  if (value instanceof ToolReply) return value.result;
  if (value === undefined || value === null) return { content: [] };
  if (typeof value === "string") return { content: toBlocks(value) };
  if (isObject(value) && value.type === "image" && "mediaType" in value && "data" in value) {
    return { content: toBlocks([value] as unknown as Prompt) };
  }
  return { value };
}
