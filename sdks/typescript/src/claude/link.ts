// One session's traffic: messages for the program, and control requests in both directions.

import { Child, type Wire } from "./child.js";
import type { HookCallback } from "./hooks.js";
import { check, externalServers, launch } from "./launch.js";
import { McpConnection } from "./mcp.js";
import type { SDKUserMessage } from "./messages.js";
import { Mirror } from "./mirror.js";
import type { McpServerConfig, Options } from "./options.js";

/** The query's `abortController` was aborted. */
export class AbortError extends Error {
  override name = "AbortError";
}

export type Prompt = string | AsyncIterable<SDKUserMessage>;

/** Past this many unread messages, reading waits for the program, unless the program waits for a reply. */
const UNREAD_LIMIT = 10_000;
const TASK_ENDS = ["completed", "failed", "killed", "stopped"];

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

function camelKeys(wire: Wire): Wire {
  const camel = (key: string) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(wire).map(([key, value]) => [camel(key), value]));
}

export class Link {
  readonly initialized: Promise<Wire>;
  /** Settles once the process is gone and the store has every line. */
  readonly finished: Promise<void>;
  readonly #options: Options;
  readonly #mirror: Mirror | undefined;
  readonly #hooks: HookCallback[] = [];
  readonly #servers = new Map<string, McpConnection>();
  readonly #replies = new Map<string, Wire | undefined>();
  readonly #calls = new Map<string, AbortController>();
  #child: Child | undefined;
  #hello: Wire = {};
  #requests = 0;
  #unread: Wire[] = [];
  #waiters: (() => void)[] = [];
  #ended = false;
  #error: Error | undefined;
  #failedResult: Wire | undefined;
  closed = false;
  // Together, these say whether the runtime may still call back.
  #answered = true;
  #idle = true;
  readonly #agents = new Set<string>();

  constructor(options: Options) {
    check(options);
    this.#options = options;
    this.#mirror = options.sessionStore && new Mirror(options.sessionStore, options, (data) => this.#deliver(data));
    const signal = options.abortController?.signal;
    const abort = () => this.close(new AbortError("the query was aborted"));
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    this.finished = this.#run().finally(() => signal?.removeEventListener("abort", abort));
    this.initialized = this.initialize();
    this.initialized.catch((error) => this.#ended || this.closed || this.close(error));
  }

  async initialize(): Promise<Wire> {
    await this.#until(() => this.#child || this.#ended);
    const info = await this.#exchange({ subtype: "initialize", ...this.#hello });
    const blocks = Object.values(this.#options.hooks ?? {}).some((all) => all?.some((m) => m.onFailure === "block"));
    if (blocks && !info.hook_on_failure_supported) throw new Error('this runtime would ignore onFailure: "block"');
    return info;
  }

  async #run(): Promise<void> {
    try {
      const options = this.#mirror ? await this.#mirror.restore() : this.#options;
      if (this.closed) return;
      const { args, fields } = launch(options);
      this.#hello = { ...fields, hooks: this.#registerHooks() };
      this.setServers(options.mcpServers ?? {});
      const child = new Child(options, args);
      this.#child = child;
      this.#notify();
      void child.exited.then((failure) => failure?.cause && this.close(failure));
      for await (const batch of child.read()) {
        for (const data of batch) {
          if (data.type === "result") await this.#mirror?.flush();
          this.#route(data);
        }
        await this.#until(() => this.#unread.length < UNREAD_LIMIT || this.#replies.size || this.closed);
      }
      const failure = await child.exited;
      const why = this.#failedResult && (this.#failedResult.errors?.join("; ") || this.#failedResult.result);
      if (failure && !this.closed)
        this.#error ??= why ? new Error(`the runtime returned an error result: ${why}`) : failure;
    } catch (error) {
      this.close(asError(error));
    } finally {
      await this.#mirror?.finish();
      this.#ended = true;
      this.#release();
    }
  }

  #registerHooks(): Wire | undefined {
    const events = Object.entries(this.#options.hooks ?? {}).map(([event, matchers = []]) => [
      event,
      matchers.map(({ hooks, ...rest }) => ({
        ...rest,
        hookCallbackIds: hooks.map((hook) => `hook_${this.#hooks.push(hook) - 1}`),
      })),
    ]);
    return events.length ? Object.fromEntries(events) : undefined;
  }

  /** Connects these servers of the program's own and no others. Gives all of them as the runtime knows them. */
  setServers(servers: Record<string, McpServerConfig>): Wire {
    const wire: Wire = { ...externalServers(servers) };
    for (const [name, connection] of this.#servers) {
      const next = servers[name];
      if (next?.type === "sdk" && next.instance === connection.server) continue;
      void connection.close();
      this.#servers.delete(name);
    }
    for (const [name, server] of Object.entries(servers)) {
      if (server.type !== "sdk") continue;
      const push = (message: Wire) => this.request("mcp_message", { server_name: name, message });
      if (!this.#servers.has(name)) this.#servers.set(name, new McpConnection(server.instance, push));
      wire[name] = { type: "sdk", name, timeout: server.timeout };
    }
    return wire;
  }

  /** Ends the session. With an error, work in progress is stopped at once and the program's loop throws it. */
  close(error?: Error): void {
    if (this.closed) return;
    this.closed = true;
    this.#error = error;
    this.#unread = [];
    this.#child?.stop(Boolean(error));
    this.#release();
  }

  #release(): void {
    for (const call of this.#calls.values()) call.abort();
    this.setServers({});
    this.#notify();
  }

  #notify(): void {
    for (const wake of this.#waiters.splice(0)) wake();
  }

  async #until(condition: () => unknown): Promise<void> {
    while (!condition()) await new Promise<void>((wake) => this.#waiters.push(wake));
  }

  #write(message: Wire): void {
    if (!this.#child || this.#ended || this.closed) throw this.#error ?? new Error("the query is closed");
    this.#child.write(message);
  }

  async request<Reply = Wire>(subtype: string, fields: Wire = {}): Promise<Reply> {
    await this.initialized;
    return (await this.#exchange({ subtype, ...fields })) as Reply;
  }

  async #exchange(request: Wire): Promise<Wire> {
    const id = `req_${this.#requests++}`;
    this.#write({ type: "control_request", request_id: id, request });
    this.#replies.set(id, undefined);
    this.#notify();
    await this.#until(() => this.#replies.get(id) || this.#ended || this.closed);
    const reply = this.#replies.get(id);
    this.#replies.delete(id);
    if (!reply) throw this.#error ?? new Error(`the query ended before ${request.subtype} was answered`);
    if (reply.subtype === "error") throw new Error(reply.error);
    return reply.response ?? {};
  }

  /** Sends the prompts as they come, then ends the input once no callback can be needed. */
  async feed(prompt: Prompt): Promise<void> {
    await this.initialized;
    const message = { role: "user", content: [{ type: "text", text: prompt }] };
    const single = typeof prompt === "string";
    for await (const each of single ? [{ type: "user", session_id: "", parent_tool_use_id: null, message }] : prompt) {
      if (this.#ended || this.closed) return;
      this.#answered = false;
      this.#write(this.#options.verbatimPrompts ? { ...each, client_composed: true } : each);
    }
    // Until then, the program can also still interrupt.
    await this.#until(() => this.#ended || this.closed || (this.#answered && this.#idle && !this.#agents.size));
    this.#child?.endInput();
  }

  /** The messages that have come, waiting for one if need be. None after the last; then a failure is thrown. */
  async receive(): Promise<Wire[]> {
    await this.#until(() => this.#unread.length || this.#ended || this.closed);
    if (!this.#unread.length && this.#error) throw this.#error;
    this.#notify();
    return this.#unread.splice(0);
  }

  #deliver(data: Wire): void {
    if (!this.closed && !data.sdk_host_only) this.#unread.push(data);
    this.#notify();
  }

  #route(data: Wire): void {
    if (data.type === "control_request") void this.#answer(data.request_id, data.request);
    else if (data.type === "control_cancel_request") this.#calls.get(data.request_id)?.abort();
    else if (data.type === "transcript_mirror") this.#mirror?.add(data.filePath, data.entries);
    else if (data.type === "control_response") {
      if (this.#replies.has(data.response.request_id)) this.#replies.set(data.response.request_id, data.response);
      this.#notify();
    } else if (data.type !== "keep_alive") {
      this.#track(data);
      this.#deliver(data);
    }
  }

  #track(data: Wire): void {
    if (data.subtype === "session_state_changed") this.#idle = data.state === "idle";
    else if (data.type !== "command_lifecycle") {
      this.#failedResult = data.type === "result" && data.is_error ? data : undefined;
      this.#answered ||= data.type === "result";
      if (data.subtype === "task_started" && data.task_type === "local_agent") this.#agents.add(data.task_id);
      else if (TASK_ENDS.includes((data.patch ?? data).status)) this.#agents.delete(data.task_id);
    }
  }

  async #answer(id: string, request: Wire): Promise<void> {
    if (this.closed) return;
    const call = new AbortController();
    this.#calls.set(id, call);
    const reply = (fields: Wire) => this.#write({ type: "control_response", response: { request_id: id, ...fields } });
    await this.#call(request, { signal: call.signal, requestId: id })
      .then((response) => response === null || reply({ subtype: "success", response }))
      .catch((error) => reply({ subtype: "error", error: asError(error).message }))
      // The runtime is gone, and `#run` reports that.
      .catch(() => {});
    this.#calls.delete(id);
  }

  async #call(request: Wire, context: { signal: AbortSignal; requestId: string }): Promise<Wire | null> {
    const { canUseTool, onElicitation, onUserDialog } = this.#options;
    const {
      subtype,
      toolName,
      input,
      toolUseId: toolUseID,
      agentId,
      permissionSuggestions,
      ...rest
    } = camelKeys(request);
    const hook = subtype === "hook_callback" && this.#hooks[Number(rest.callbackId.slice("hook_".length))];
    const server = subtype === "mcp_message" && this.#servers.get(rest.serverName);
    if (hook) return (await hook(input, toolUseID ?? undefined, { signal: context.signal })) ?? {};
    if (server) return { mcp_response: await server.exchange(rest.message) };
    if (subtype === "can_use_tool" && canUseTool) {
      const about = { ...rest, ...context, toolUseID, agentID: agentId, suggestions: permissionSuggestions };
      const answer = await canUseTool(toolName, input, about);
      return answer === null ? null : { ...answer, toolUseID };
    }
    if (subtype === "elicitation") {
      const { mcpServerName: serverName, message, ...details } = rest;
      return onElicitation ? onElicitation({ ...details, serverName, message }, context) : { action: "decline" };
    }
    if (subtype === "request_user_dialog" && onUserDialog) {
      return onUserDialog({ dialogKind: rest.dialogKind, payload: rest.payload, toolUseID }, context);
    }
    throw new Error(`this program has no callback for ${subtype}`);
  }
}
