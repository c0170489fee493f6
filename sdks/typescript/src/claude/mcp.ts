// MCP servers in this process: our own small one, and the connection that also fits @modelcontextprotocol/sdk's.

import { parse, type StandardSchema, toJsonSchema } from "../schema.js";
import type { Wire } from "./child.js";
import type { McpSdkServerConfigWithInstance } from "./options.js";

/** The transport that an MCP server is connected to. */
export interface McpTransport {
  onmessage?: (message: Wire) => void;
  onclose?: () => void;
  start(): Promise<void>;
  send(message: Wire): Promise<void>;
  close(): Promise<void>;
}

/** An `McpServer` of @modelcontextprotocol/sdk, or ours. */
export interface McpServer {
  // biome-ignore lint/suspicious/noExplicitAny: that package has a Transport type of its own
  connect(transport: any): Promise<void>;
}

/** A zod schema for each argument. */
export type AnyZodRawShape = Record<string, StandardSchema>;
export type InferShape<Shape extends AnyZodRawShape> = {
  [Key in keyof Shape]: Shape[Key] extends StandardSchema<infer Value> ? Value : never;
};
type CallToolResult = { content: ({ type: string } & Wire)[]; isError?: boolean; structuredContent?: Wire };
type Annotations = { title?: string } & {
  [Hint in `${"readOnly" | "destructive" | "idempotent" | "openWorld"}Hint`]?: boolean;
};

export interface SdkMcpToolDefinition<Shape extends AnyZodRawShape = AnyZodRawShape> {
  name: string;
  description: string;
  inputSchema: Shape;
  annotations?: Annotations | undefined;
  _meta?: Wire | undefined;
  handler(input: InferShape<Shape>, extra: unknown): Promise<CallToolResult>;
}

/** A tool that runs in this process. The handler's `extra` holds a `signal`. */
export function tool<Shape extends AnyZodRawShape>(
  name: string,
  description: string,
  inputSchema: Shape,
  handler: SdkMcpToolDefinition<Shape>["handler"],
  extras: { annotations?: Annotations; searchHint?: string; alwaysLoad?: boolean } = {},
): SdkMcpToolDefinition<Shape> {
  const { annotations, searchHint, alwaysLoad } = extras;
  const _meta =
    searchHint || alwaysLoad ? { "anthropic/searchHint": searchHint, "anthropic/alwaysLoad": alwaysLoad } : undefined;
  return { name, description, inputSchema, handler, annotations, _meta };
}

/** A whole object schema can stand in for a shape. */
function whole(shape: AnyZodRawShape): StandardSchema | undefined {
  return "~standard" in shape ? (shape as unknown as StandardSchema) : undefined;
}

async function describe(shape: AnyZodRawShape): Promise<unknown> {
  const object = whole(shape);
  if (object) return toJsonSchema(object);
  const [properties, required]: [Wire, string[]] = [{}, []];
  for (const [name, schema] of Object.entries(shape)) {
    // Each was described as a document of its own, and now lies inside another.
    const text = JSON.stringify(toJsonSchema(schema), (key, value) =>
      key === "$ref" && typeof value === "string" ? value.replace(/^#/, `#/properties/${name}`) : value,
    );
    properties[name] = { ...JSON.parse(text), $schema: undefined };
    if ((await schema["~standard"].validate(undefined)).issues) required.push(name);
  }
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

async function parseInput(shape: AnyZodRawShape, input: Wire): Promise<Wire> {
  if (whole(shape)) return (await parse(whole(shape), input)) as Wire;
  const parsed: Wire = {};
  for (const [name, schema] of Object.entries(shape)) {
    const value = await parse(schema, input[name]).catch((error) => {
      throw new Error(`invalid input: ${name}: ${error.message}`);
    });
    if (value !== undefined) parsed[name] = value;
  }
  return parsed;
}

interface ServerOptions {
  name: string;
  version?: string;
  instructions?: string;
  // biome-ignore lint/suspicious/noExplicitAny: each tool has a shape of its own
  tools?: SdkMcpToolDefinition<any>[];
  alwaysLoad?: boolean;
  timeout?: number;
}

/** A server for `mcpServers` whose tools run in this process. Any number of sessions can share it. */
export function createSdkMcpServer(options: ServerOptions): McpSdkServerConfigWithInstance {
  const connect = async (transport: McpTransport) => {
    const calls = new Map<unknown, AbortController>();
    transport.onclose = () => {
      for (const call of calls.values()) call.abort();
    };
    transport.onmessage = async ({ id, method, params = {} }) => {
      if (method === "notifications/cancelled") calls.get(params.requestId)?.abort();
      if (id === undefined) return;
      const call = new AbortController();
      calls.set(id, call);
      const outcome = await serve(options, method, params, {
        signal: call.signal,
        requestId: id,
        _meta: params._meta,
      }).then(
        (result) => (result ? { result } : { error: { code: -32601, message: `this server has no ${method}` } }),
        (error) => ({ error: { code: -32603, message: String(error) } }),
      );
      calls.delete(id);
      await transport.send({ jsonrpc: "2.0", id, ...outcome });
    };
    await transport.start();
  };
  return {
    type: "sdk",
    name: options.name,
    instance: { connect },
    ...(options.timeout && { timeout: options.timeout }),
  };
}

async function serve(options: ServerOptions, method: string, params: Wire, extra: Wire): Promise<Wire | undefined> {
  const { name, version = "1.0.0", instructions, tools = [] } = options;
  switch (method) {
    case "initialize":
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name, version },
        instructions,
      };
    case "ping":
      return {};
    case "tools/list": {
      const listed = tools.map(async ({ handler: _, inputSchema, ...rest }) => ({
        ...rest,
        inputSchema: await describe(inputSchema),
      }));
      return { tools: await Promise.all(listed) };
    }
    case "tools/call":
      try {
        const found = tools.find((each) => each.name === params.name);
        if (!found) throw new Error(`this server has no tool \`${params.name}\``);
        return { ...(await found.handler(await parseInput(found.inputSchema, params.arguments ?? {}), extra)) };
      } catch (error) {
        return {
          content: [{ type: "text", text: error instanceof Error ? error.message : String(error) }],
          isError: true,
        };
      }
    default:
      return undefined;
  }
}

/** One session's connection to a server. `push` carries what the server says unasked. */
export class McpConnection implements McpTransport {
  onmessage?: (message: Wire) => void;
  onclose?: () => void;
  readonly #waiting = new Map<unknown, (reply: Wire) => void>();
  readonly #connected: Promise<void>;

  constructor(
    readonly server: McpServer,
    private readonly push: (message: Wire) => Promise<unknown>,
  ) {
    this.#connected = server.connect(this);
    // `exchange` reports it.
    this.#connected.catch(() => {});
  }

  async start(): Promise<void> {}

  async send(message: Wire): Promise<void> {
    if (message.method) await this.push(message).catch(() => {});
    else {
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    }
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  async exchange(message: Wire): Promise<Wire> {
    await this.#connected;
    const asks = message.method && message.id !== undefined;
    const reply = asks && new Promise<Wire>((deliver) => this.#waiting.set(message.id, deliver));
    this.onmessage?.(message);
    if (message.method === "notifications/cancelled") {
      await this.send({ jsonrpc: "2.0", id: message.params.requestId, error: { code: -32800, message: "cancelled" } });
    }
    return reply || { jsonrpc: "2.0", id: 0, result: {} };
  }
}
