// What the lines of a transcript mean, wherever they are kept.

import type { Wire } from "./child.js";

/** A stored session. Times are milliseconds since 1970. */
export type SDKSessionInfo = {
  sessionId: string;
  summary: string;
  lastModified: number;
  createdAt?: number;
  fileSize?: number;
} & Partial<Record<"customTitle" | "firstPrompt" | "gitBranch" | "cwd" | "tag", string>>;

/** A stored message, in the form of Anthropic's API. */
export interface SessionMessage {
  type: "user" | "assistant" | "system";
  uuid: string;
  session_id: string;
  message: unknown;
  timestamp?: string;
  parent_tool_use_id: string | null;
  parent_agent_id: string | null;
}

const LINKED = ["user", "assistant", "system", "attachment", "progress"];
const LATEST = {
  customTitle: "customTitle",
  aiTitle: "aiTitle",
  lastPrompt: "lastPrompt",
  summary: "summaryHint",
  gitBranch: "gitBranch",
};
const NOT_A_PROMPT =
  /^(<(local-command-stdout|session-start-hook|tick|goal)>|\[Request interrupted|<(ide_\w+)>.*<\/\3>$)/;

export function isId(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

function blocks(entry: Wire): Wire[] {
  const content = entry.message?.content;
  return typeof content === "string" ? [{ type: "text", text: content }] : Array.isArray(content) ? content : [];
}

function answers(entry: Wire): string[] {
  return blocks(entry).flatMap((block) => (block?.type === "tool_result" ? [block.tool_use_id] : []));
}

function notePrompt(data: Wire, entry: Wire): void {
  if (entry.type !== "user" || entry.isMeta || entry.isCompactSummary || answers(entry).length) return;
  for (const block of blocks(entry)) {
    const text = String(block?.text ?? "")
      .replaceAll("\n", " ")
      .trim();
    const command = /<command-name>([^<]*)<\/command-name>/.exec(text);
    if (command) data.commandFallback ??= command[1];
    else if (text && !NOT_A_PROMPT.test(text)) {
      data.firstPrompt = text.length > 200 ? `${text.slice(0, 200).trimEnd()}…` : text;
      data.firstPromptLocked = true;
      return;
    }
  }
}

/** What a listing needs to know, after these further lines. */
export function summarise(entries: Wire[], before: Wire = {}): Wire {
  const data = { ...before };
  for (const entry of entries) {
    data.isSidechain ??= entry.isSidechain === true;
    for (const [field, name] of Object.entries(LATEST)) if (typeof entry[field] === "string") data[name] = entry[field];
    if (entry.cwd) data.cwd ??= entry.cwd;
    if (!data.createdAt && Date.parse(entry.timestamp)) data.createdAt = Date.parse(entry.timestamp);
    if (!data.firstPrompt) notePrompt(data, entry);
    if (entry.type === "tag") data.tag = entry.tag || undefined;
  }
  return data;
}

/** What a summary says. Nothing, for a session that listings hide. */
export function info(sessionId: string, data: Wire, lastModified: number): SDKSessionInfo | undefined {
  const customTitle = data.customTitle || data.aiTitle || undefined;
  const firstPrompt = data.firstPrompt ?? data.commandFallback;
  const summary = customTitle || data.lastPrompt || data.summaryHint || firstPrompt;
  if (data.isSidechain || !summary) return undefined;
  const { gitBranch, cwd, tag, createdAt, fileSize } = data;
  return {
    sessionId,
    summary,
    lastModified,
    fileSize,
    customTitle,
    firstPrompt,
    gitBranch: gitBranch || undefined,
    cwd,
    tag,
    createdAt,
  };
}

/** The lines from the root to the latest message, with the parallel calls and results that hang beside them. */
function branch(entries: Wire[], sidechain: boolean): Wire[] {
  const linked = new Map(entries.filter((e) => LINKED.includes(e.type) && e.uuid).map((entry) => [entry.uuid, entry]));
  const main = [...linked.values()].filter((entry) => sidechain || !(entry.isSidechain || entry.teamName));
  const kept = new Set<Wire | undefined>();
  let entry = main.findLast(({ type }) => type === "user" || type === "assistant");
  for (; entry && !kept.has(entry); entry = linked.get(entry.parentUuid)) kept.add(entry);
  const chain = main.filter((each) => kept.has(each));
  const replies = new Set(chain.flatMap((each) => each.message?.id ?? []));
  const answered = new Set(chain.flatMap(answers));
  for (const each of main) {
    const isMissingAnswer = kept.has(linked.get(each.parentUuid)) && answers(each).some((id) => !answered.has(id));
    if (!replies.has(each.message?.id) && !isMissingAnswer) continue;
    kept.add(each);
    for (const id of answers(each)) answered.add(id);
  }
  return main.filter((each) => kept.has(each));
}

export function conversation(entries: Wire[], { sidechain = false, system = false }): SessionMessage[] {
  const about = entries.findLast((entry) => entry.type === "agent_metadata");
  const parents = { parent_tool_use_id: about?.toolUseId ?? null, parent_agent_id: about?.parentAgentId ?? null };
  return branch(entries, sidechain)
    .filter(({ type, isMeta }) => !isMeta && (type === "user" || type === "assistant" || (system && type === "system")))
    .map(({ type, uuid, sessionId, message, timestamp }) => ({
      type,
      uuid,
      session_id: sessionId,
      message,
      timestamp,
      ...parents,
    }));
}

/** With an id and the time, so that a store can tell a repeated append from a new one. */
export function stamped(entry: { type: string } & Wire) {
  return { ...entry, uuid: crypto.randomUUID(), timestamp: new Date().toISOString() };
}

/** The lines of a copy named `copyId`, under new ids. */
export function fork(entries: Wire[], copyId: string, upTo: string | undefined, title: string | undefined): Wire[] {
  const all = entries.filter((entry) => LINKED.includes(entry.type) && entry.uuid && !entry.isSidechain);
  const lines = upTo ? all.slice(0, all.findIndex((line) => line.uuid === upTo) + 1) : all;
  if (!lines.length)
    throw new Error(upTo ? `message ${upTo} not found in the session` : "the session has no messages to fork");
  const ids = new Map(lines.map((line) => [line.uuid, crypto.randomUUID()]));
  const copies = lines.map((line) => {
    const { uuid, parentUuid, logicalParentUuid, sourceToolAssistantUUID, compactMetadata } = line;
    const links = JSON.stringify({ uuid, parentUuid, logicalParentUuid, sourceToolAssistantUUID, compactMetadata });
    const renamed = JSON.parse(links, (_, value) => ids.get(value) ?? value);
    return { ...line, ...renamed, sessionId: copyId, forkedFrom: { sessionId: line.sessionId, messageUuid: uuid } };
  });
  const replacements = entries.filter((entry) => entry.type === "content-replacement");
  const data = summarise(entries);
  const customTitle = title?.trim() || `${data.customTitle || data.aiTitle || data.firstPrompt || "Session"} (fork)`;
  return [
    ...copies,
    ...replacements.map((entry) => ({ ...entry, sessionId: copyId })),
    stamped({ type: "custom-title", customTitle, sessionId: copyId }),
  ];
}
