// `query` and `startup`, and the object through which a program reads and steers a session.

import type { PermissionMode, SDKControlSetPermissionModeResponse, SdkPluginConfig } from "../generated/claude.js";
import type { Wire } from "./child.js";
import type * as control from "./control.js";
import { asError, Link, type Prompt } from "./link.js";
import type { SDKMessage, SDKUserMessage } from "./messages.js";
import type { McpServerConfig, Options } from "./options.js";

async function* messages(link: Link): AsyncGenerator<SDKMessage, void> {
  try {
    for (let batch = await link.receive(); batch.length; batch = await link.receive()) {
      for (const message of batch) if (!link.closed) yield message as SDKMessage;
    }
  } finally {
    link.close();
  }
}

/** A running session. Methods that the runtime does not support reject with an error that names them. */
class RunningQuery implements AsyncGenerator<SDKMessage, void> {
  readonly #link: Link;
  readonly #messages: AsyncGenerator<SDKMessage, void>;

  constructor(link: Link, prompt: Prompt) {
    this.#link = link;
    this.#messages = messages(link);
    // A failure to start reaches the program through its loop, after any message that explains it.
    link.initialized.then(
      () => link.feed(prompt).catch((error) => link.close(asError(error))),
      () => {},
    );
  }

  [Symbol.asyncIterator](): AsyncGenerator<SDKMessage, void> {
    return this;
  }

  next(): Promise<IteratorResult<SDKMessage, void>> {
    return this.#messages.next();
  }

  async return(): Promise<IteratorResult<SDKMessage, void>> {
    this.close();
    await this.#link.finished;
    return this.#messages.return();
  }

  throw(error: unknown): Promise<IteratorResult<SDKMessage, void>> {
    this.close();
    return this.#messages.throw(error);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.return();
  }

  /** Ends the session and its process. */
  close(): void {
    this.#link.close();
  }

  /** Sends more prompts. */
  streamInput(stream: AsyncIterable<SDKUserMessage>): Promise<void> {
    return this.#link.feed(stream);
  }

  /** Ends the running turn. The session stays usable. */
  interrupt(): Promise<control.SDKControlInterruptResponse | undefined> {
    return this.#link.request("interrupt");
  }

  setPermissionMode(mode: PermissionMode): Promise<SDKControlSetPermissionModeResponse | undefined> {
    return this.#link.request("set_permission_mode", { mode });
  }

  /** Changes the model, to one of any provider. Absent is the default model. */
  async setModel(model?: string): Promise<void> {
    await this.#link.request("set_model", { model });
  }

  async setMaxThinkingTokens(tokens: number | null, display?: string | null): Promise<void> {
    await this.#link.request("set_max_thinking_tokens", { max_thinking_tokens: tokens, thinking_display: display });
  }

  async applyFlagSettings(settings: Record<string, unknown>): Promise<void> {
    await this.#link.request("apply_flag_settings", { settings });
  }

  async updateSettings(source: "localSettings" | "userSettings", settings: Record<string, unknown>): Promise<void> {
    await this.#link.request("update_settings", { source, settings });
  }

  initializationResult(): Promise<control.SDKControlInitializeResponse> {
    return this.#link.initialized as Promise<control.SDKControlInitializeResponse>;
  }

  reinitialize(): Promise<control.SDKControlInitializeResponse> {
    return this.#link.initialize() as Promise<control.SDKControlInitializeResponse>;
  }

  async supportedCommands(): Promise<control.SlashCommand[]> {
    return (await this.initializationResult()).commands;
  }

  async supportedModels(): Promise<control.ModelInfo[]> {
    return (await this.initializationResult()).models;
  }

  async supportedAgents(): Promise<control.AgentInfo[]> {
    return (await this.initializationResult()).agents;
  }

  async accountInfo(): Promise<control.AccountInfo> {
    return (await this.initializationResult()).account;
  }

  getContextUsage(options: { detail?: "summary" | "full" } = {}): Promise<control.SDKControlGetContextUsageResponse> {
    return this.#link.request("get_context_usage", options);
  }

  usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET(options: { skipBehaviors?: boolean } = {}): Promise<Wire> {
    return this.#link.request("get_usage", { skip_behaviors: options.skipBehaviors });
  }

  /** Puts files back as they were at that prompt. Needs `enableFileCheckpointing`. */
  rewindFiles(userMessageId: string, options: { dryRun?: boolean } = {}): Promise<control.RewindFilesResult> {
    return this.#link.request("rewind_files", { user_message_id: userMessageId, dry_run: options.dryRun });
  }

  /** Null if the runtime will not read it. */
  readFile(path: string, options: { maxBytes?: number; encoding?: "utf-8" | "base64" } = {}): Promise<Wire | null> {
    return this.#link
      .request("read_file", { path, max_bytes: options.maxBytes, encoding: options.encoding })
      .catch(() => null);
  }

  async seedReadState(path: string, mtime: number): Promise<void> {
    await this.#link.request("seed_read_state", { path, mtime });
  }

  async mcpServerStatus(): Promise<control.McpServerStatus[]> {
    return (await this.#link.request("mcp_status")).mcpServers;
  }

  /** Replaces the servers that the program gave. */
  async setMcpServers(servers: Record<string, McpServerConfig>): Promise<control.McpSetServersResult> {
    await this.#link.initialized;
    return this.#link.request("mcp_set_servers", { servers: this.#link.setServers(servers) });
  }

  async reconnectMcpServer(serverName: string): Promise<void> {
    await this.#link.request("mcp_reconnect", { serverName });
  }

  async toggleMcpServer(serverName: string, enabled: boolean): Promise<void> {
    await this.#link.request("mcp_toggle", { serverName, enabled });
  }

  readMcpResource(serverName: string, uri: string): Promise<Wire> {
    return this.#link.request("mcp_read_resource", { serverName, uri });
  }

  setMcpPermissionModeOverride(serverName: string, mode: "default" | "auto" | null): Promise<{ warning?: string }> {
    return this.#link.request("set_mcp_permission_mode_override", { serverName, mode });
  }

  reloadPlugins(
    options: { holdOnCacheImpact?: boolean; addPlugins?: SdkPluginConfig[]; refuseIfBusy?: boolean } = {},
  ): Promise<Wire> {
    return this.#link.request("reload_plugins", {
      hold_on_cache_impact: options.holdOnCacheImpact,
      add_plugins: options.addPlugins,
      refuse_if_busy: options.refuseIfBusy,
    });
  }

  reloadSkills(): Promise<Wire> {
    return this.#link.request("reload_skills");
  }

  reloadOutputStyles(): Promise<Wire> {
    return this.#link.request("reload_output_styles");
  }

  async stopTask(taskId: string): Promise<void> {
    await this.#link.request("stop_task", { task_id: taskId });
  }

  async backgroundTasks(toolUseId?: string): Promise<boolean> {
    return (await this.#link.request("background_tasks", { tool_use_id: toolUseId })).backgrounded ?? true;
  }
}

/** The messages of a session, and the methods that steer it. */
export type Query = Pick<RunningQuery, keyof RunningQuery>;

/** Starts a session, and runs a prompt or a stream of them. An error result is yielded and then thrown. */
export function query({ prompt, options = {} }: { prompt: Prompt; options?: Options }): Query {
  return new RunningQuery(new Link(options), prompt);
}

/** A session that is ready for its prompt. */
export interface WarmQuery extends AsyncDisposable {
  query(prompt: Prompt): Query;
  close(): void;
}

/** Starts a session before its prompt is known. */
export async function startup({
  options = {},
  initializeTimeoutMs = 60_000,
}: {
  options?: Options;
  initializeTimeoutMs?: number;
} = {}): Promise<WarmQuery> {
  const link = new Link(options);
  const late = () => link.close(new Error(`the runtime did not start within ${initializeTimeoutMs} ms`));
  const timer = setTimeout(late, initializeTimeoutMs);
  await link.initialized.finally(() => clearTimeout(timer));
  let used = false;
  const close = () => {
    if (!used) link.close();
    used = true;
  };
  return {
    query(prompt) {
      if (used) throw new Error("this WarmQuery is used or closed; call startup() again");
      used = true;
      return new RunningQuery(link, prompt);
    },
    close,
    [Symbol.asyncDispose]: async () => close(),
  };
}
