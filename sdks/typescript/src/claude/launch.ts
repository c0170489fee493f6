// Turns options into the runtime's arguments, environment and `initialize` request.

import type { McpServerConfig, Options, Settings } from "./options.js";

/** The release of the original package whose API this is. */
const API_VERSION = "0.3.358";

type Flag = string | number | boolean | undefined;

/** Refuses options that contradict each other. */
export function check(options: Options): void {
  const { sessionStore: store, skills = [] } = options;
  const faults = {
    "give canUseTool or permissionPromptToolName, not both": options.canUseTool && options.permissionPromptToolName,
    "fallbackModel is the same as model; name another": options.model && options.model === options.fallbackModel,
    "sessionStore copies the transcript, so it needs persistSession": store && options.persistSession === false,
    "enableFileCheckpointing keeps files on this machine; it cannot go with sessionStore":
      store && options.enableFileCheckpointing,
    "continue needs a sessionStore that has listSessions()":
      store && options.continue && !options.resume && !store.listSessions,
    "sandbox cannot be added to a settings file; put it in the file": options.sandbox && isPath(options.settings),
    // A name is put inside a rule, where these characters would make it mean more.
    'skills must be "all" or a list of plain names':
      skills !== "all" && (!Array.isArray(skills) || skills.some((name) => /[(),*\n]|^\s*$/.test(name))),
    'a plugin\'s type must be "local"': options.plugins?.some((plugin) => plugin.type !== "local"),
  };
  for (const [message, found] of Object.entries(faults)) if (found) throw new Error(message);
}

function isPath(settings: Options["settings"]): boolean {
  return typeof settings === "string" && !settings.trimStart().startsWith("{");
}

function inlineSettings({ settings, sandbox }: Options): Settings | undefined {
  if (isPath(settings)) return undefined;
  const given: Settings | undefined = typeof settings === "string" ? JSON.parse(settings) : settings;
  if (!sandbox) return given;
  return { ...given, sandbox: { ...(sandbox.enabled && { failIfUnavailable: true }), ...given?.sandbox, ...sandbox } };
}

function thinkingFlags({ thinking, maxThinkingTokens: tokens }: Options): Record<string, Flag> {
  if (!thinking) return tokens === 0 ? { thinking: "disabled" } : { "max-thinking-tokens": tokens };
  if (thinking.type === "disabled") return { thinking: "disabled" };
  const budget = thinking.type === "enabled" ? thinking.budgetTokens : undefined;
  return {
    thinking: budget === undefined && "adaptive",
    "max-thinking-tokens": budget,
    "thinking-display": thinking.display,
  };
}

/** The servers that the runtime connects to itself. */
export function externalServers(servers: Record<string, McpServerConfig> = {}) {
  const external = Object.entries(servers).filter(([, server]) => server.type !== "sdk");
  return external.length ? Object.fromEntries(external) : undefined;
}

/** Prompts, settings and servers go in the request, since they may be large or secret, unless argv is asked for. */
export function launch(options: Options): { args: string[]; fields: Record<string, unknown> } {
  const { tools, skills, systemPrompt = "" } = options;
  const prompt: { prompt?: string | string[]; append?: string; snapshot?: boolean; excludeDynamicSections?: boolean } =
    typeof systemPrompt === "string" || Array.isArray(systemPrompt) ? { prompt: systemPrompt } : systemPrompt;
  const [settings, external] = [inlineSettings(options), externalServers(options.mcpServers)];
  const sent = {
    settings: options.settingsDelivery === "argv" ? undefined : settings,
    mcpServers: options.mcpServersDelivery === "argv" ? undefined : external,
  };
  const skillRules = skills === "all" ? ["Skill"] : (skills ?? []).map((name) => `Skill(${name})`);
  // Undefined and false leave a flag out, and true gives it no value.
  const flags: Record<string, Flag> = {
    "await-initialize": Boolean(sent.settings || sent.mcpServers),
    "initialize-fields": sent.settings && "settings",
    settings: isPath(options.settings) ? String(options.settings) : !sent.settings && JSON.stringify(settings),
    "managed-settings": JSON.stringify(options.managedSettings),
    "setting-sources": options.settingSources?.join(),
    "project-config-root": options.projectConfigRoot,
    "mcp-config": external && !sent.mcpServers && JSON.stringify({ mcpServers: external }),
    "strict-mcp-config": options.strictMcpConfig,
    tools: Array.isArray(tools) ? tools.join() : tools && "default",
    allowedTools: [...(options.allowedTools ?? []), ...skillRules].join() || undefined,
    disallowedTools: options.disallowedTools?.join() || undefined,
    "permission-mode": options.permissionMode,
    "permission-prompt-tool": options.canUseTool ? "stdio" : options.permissionPromptToolName,
    "permission-prompts": options.permissionPrompts,
    "allow-dangerously-skip-permissions": options.allowDangerouslySkipPermissions,
    agent: options.agent,
    model: options.model || undefined,
    "fallback-model": options.fallbackModel || undefined,
    betas: options.betas?.join() || undefined,
    effort: options.effort,
    ...thinkingFlags(options),
    "max-turns": options.maxTurns || undefined,
    "max-budget-usd": options.maxBudgetUsd,
    "task-budget": options.taskBudget?.total,
    "json-schema": JSON.stringify(options.outputFormat?.schema),
    "include-partial-messages": options.includePartialMessages,
    "include-hook-events": options.includeHookEvents,
    continue: options.continue && !options.sessionStore,
    resume: options.resume || undefined,
    "resume-session-at": options.resumeSessionAt || undefined,
    "resume-drops-turn": options.resumeDropsTurn,
    "fork-session": options.forkSession,
    "session-id": options.sessionId || undefined,
    "session-mirror": Boolean(options.sessionStore),
    "no-session-persistence": options.persistSession === false,
    debug: options.debug && !options.debugFile,
    "debug-file": options.debugFile,
  };
  const pairs = [
    ...Object.entries(flags),
    ...(options.additionalDirectories ?? []).map((folder) => ["add-dir", folder]),
    ...(options.plugins ?? []).map((plugin) => ["plugin-dir", plugin.path]),
    ...Object.entries(options.extraArgs ?? {}).map(([flag, value]) => [flag, value ?? true]),
  ].filter(([, value]) => value !== undefined && value !== null && value !== false);
  const own = Object.entries(options.mcpServers ?? {}).flatMap(([name, server]) =>
    server.type === "sdk" ? [[name, { timeout: server.timeout, tools: server.tools }] as const] : [],
  );
  const unchanged = [
    "agents",
    "title",
    "toolAliases",
    "planModeInstructions",
    "forwardSubagentText",
    "promptSuggestions",
    "agentProgressSummaries",
    "perTaskStopAffordance",
    "askWhenAutoModeCannotCheck",
    "supportedDialogKinds",
  ] as const;
  return {
    args: [
      ...["--output-format", "stream-json", "--input-format", "stream-json", "--verbose"],
      ...pairs.map(([flag, value]) => (value === true ? `--${flag}` : `--${flag}=${value}`)),
    ],
    fields: {
      ...sent,
      ...Object.fromEntries(unchanged.map((name) => [name, options[name]])),
      ...(own.length > 0 && { sdkMcpServers: own.map(([name]) => name) }),
      ...(own.some(([, config]) => config.timeout || config.tools) && { sdkMcpServerConfigs: Object.fromEntries(own) }),
      systemPrompt: prompt.prompt === undefined ? undefined : [prompt.prompt].flat(),
      appendSystemPrompt: prompt.append,
      systemPromptSnapshot: prompt.snapshot,
      excludeDynamicSections: prompt.excludeDynamicSections,
      skills: skills === "all" ? undefined : skills,
    },
  };
}

export function environment(options: Options): Record<string, string | undefined> {
  const preview = options.toolConfig?.askUserQuestion?.previewFormat;
  return {
    CLAUDE_CODE_ENTRYPOINT: "sdk-ts",
    CLAUDE_CODE_SDK_READS_SESSION_STATE: "1",
    ...(options.env ?? process.env),
    CLAUDE_AGENT_SDK_VERSION: API_VERSION,
    ...(options.enableFileCheckpointing && { CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: "true" }),
    ...(preview && { CLAUDE_CODE_QUESTION_PREVIEW_FORMAT: preview }),
  };
}
