// Reads and edits stored sessions, on disk or in a `sessionStore`. No runtime is started.

import { DiskStore, projectKey } from "./disk.js";
import type { SessionKey, SessionStore, SessionStoreEntry } from "./store.js";
import {
  conversation,
  fork,
  info,
  isId,
  type SDKSessionInfo,
  type SessionMessage,
  stamped,
  summarise,
} from "./transcript.js";

/** `dir` is the session's working directory. Absent, it is any on disk, and the current one in a store. */
type Where = { dir?: string; sessionStore?: SessionStore };
type Page = { limit?: number; offset?: number };

export type SessionMutationOptions = Where;
export type GetSessionInfoOptions = Where;
export type ListSubagentsOptions = Where;
export type GetSubagentMessagesOptions = Where & Page;
export type GetSessionMessagesOptions = Where & Page & { includeSystemMessages?: boolean };
export type ListSessionsOptions = Where & Page & { includeWorktrees?: boolean };
export type ForkSessionOptions = Where & { upToMessageId?: string; title?: string };
export type ForkSessionResult = { sessionId: string };
export type ImportSessionToStoreOptions = { dir?: string; includeSubagents?: boolean; batchSize?: number };

type Found = { store: SessionStore; key: SessionKey };

function page<Item>(items: Item[], { limit, offset = 0 }: Page): Item[] {
  return items.slice(offset, limit && limit > 0 ? offset + limit : undefined);
}

async function find(sessionId: string, { dir, sessionStore }: Where): Promise<Found | undefined> {
  if (!isId(sessionId)) return undefined;
  if (sessionStore) return { store: sessionStore, key: { projectKey: projectKey(dir), sessionId } };
  const store = new DiskStore();
  for await (const project of store.projects(dir)) {
    const key = { projectKey: project, sessionId };
    if (await store.has(key)) return { store, key };
  }
  return undefined;
}

async function need(sessionId: string, where: Where): Promise<Found> {
  if (!isId(sessionId)) throw new Error(`Invalid sessionId: \`${sessionId}\` is not a UUID`);
  const found = await find(sessionId, where);
  if (!found) throw new Error(`session ${sessionId} not found in ${where.dir ?? "any project"}`);
  return found;
}

async function listProject(store: SessionStore, projectKey: string): Promise<SDKSessionInfo[]> {
  if (!store.listSessions && !store.listSessionSummaries)
    throw new Error("to list sessions, the store needs listSessions() or listSessionSummaries()");
  const summaries = new Map((await store.listSessionSummaries?.(projectKey))?.map((each) => [each.sessionId, each]));
  const found = [];
  for (const { sessionId, mtime } of (await store.listSessions?.(projectKey)) ?? summaries.values()) {
    const summary = summaries.get(sessionId);
    const data =
      summary && summary.mtime >= mtime ? summary.data : summarise((await store.load({ projectKey, sessionId })) ?? []);
    found.push(info(sessionId, data, mtime) ?? []);
  }
  return found.flat();
}

/** The sessions of a directory, or of all, latest first. */
export async function listSessions(options: ListSessionsOptions = {}): Promise<SDKSessionInfo[]> {
  const { dir, sessionStore, includeWorktrees } = options;
  const disk = new DiskStore();
  const found = [];
  for await (const project of sessionStore ? [projectKey(dir)] : disk.projects(dir, includeWorktrees))
    found.push(await listProject(sessionStore ?? disk, project));
  const seen = new Set<string>();
  const sorted = found.flat().sort((a, b) => b.lastModified - a.lastModified);
  return page(
    sorted.filter(({ sessionId }) => !seen.has(sessionId) && seen.add(sessionId)),
    options,
  );
}

/** One session's entry in the listing. */
export async function getSessionInfo(sessionId: string, options: Where = {}): Promise<SDKSessionInfo | undefined> {
  const found = await find(sessionId, options);
  if (found?.store instanceof DiskStore) {
    const { data, mtime } = await found.store.glance(found.key);
    return info(sessionId, data, mtime);
  }
  const entries = (await found?.store.load(found.key)) ?? [];
  return info(
    sessionId,
    summarise(entries),
    Date.parse(entries.findLast((entry) => entry.timestamp)?.timestamp ?? "") || Date.now(),
  );
}

/** The conversation that resuming would continue. Empty for an unknown session. */
export async function getSessionMessages(
  sessionId: string,
  options: GetSessionMessagesOptions = {},
): Promise<SessionMessage[]> {
  const found = await find(sessionId, options);
  const entries = (await found?.store.load(found.key)) ?? [];
  return page(conversation(entries, { system: options.includeSystemMessages ?? false }), options);
}

async function subagents(found: Found | undefined): Promise<Map<string, string>> {
  const paths = (await found?.store.listSubkeys?.(found.key)) ?? [];
  return new Map(
    paths.flatMap(
      (path) =>
        /^subagents\/(?:.*\/)?agent-([^/]+)$/
          .exec(path)
          ?.slice(1)
          .map((id) => [id, path] as const) ?? [],
    ),
  );
}

/** The ids of the subagents that a session ran. */
export async function listSubagents(sessionId: string, options: Where = {}): Promise<string[]> {
  if (options.sessionStore && !options.sessionStore.listSubkeys)
    throw new Error("to list subagents, the store needs listSubkeys()");
  return [...(await subagents(await find(sessionId, options))).keys()];
}

/** A subagent's conversation. */
export async function getSubagentMessages(
  sessionId: string,
  agentId: string,
  options: GetSubagentMessagesOptions = {},
): Promise<SessionMessage[]> {
  const found = await find(sessionId, options);
  const subpath = (await subagents(found)).get(agentId) ?? `subagents/agent-${agentId}`;
  const entries = (await found?.store.load({ ...found.key, subpath })) ?? [];
  return page(conversation(entries, { sidechain: true }), options);
}

/** Gives a session a title. */
export async function renameSession(sessionId: string, title: string, options: Where = {}): Promise<void> {
  if (!title.trim()) throw new Error("title must be non-empty");
  const { store, key } = await need(sessionId, options);
  await store.append(key, [stamped({ type: "custom-title", customTitle: title.trim(), sessionId })]);
}

/** Sets a session's tag, or with null removes it. */
export async function tagSession(sessionId: string, tag: string | null, options: Where = {}): Promise<void> {
  // Invisible characters would make two tags look the same.
  const shown = (tag ?? "")
    .normalize("NFKC")
    .replace(/[\p{Cf}\p{Co}\p{Cn}]/gu, "")
    .trim();
  if (tag !== null && !shown) throw new Error("tag must be non-empty; null removes it");
  const { store, key } = await need(sessionId, options);
  await store.append(key, [stamped({ type: "tag", tag: shown, sessionId })]);
}

/** Deletes a session's transcript, and its subagents'. A store that only appends keeps them. */
export async function deleteSession(sessionId: string, options: Where = {}): Promise<void> {
  const { store, key } = await need(sessionId, options);
  await store.delete?.(key);
}

/** Copies a session, whole or up to and including one message. */
export async function forkSession(sessionId: string, options: ForkSessionOptions = {}): Promise<ForkSessionResult> {
  const { store, key } = await need(sessionId, options);
  const copy = { ...key, sessionId: crypto.randomUUID() };
  const lines = fork((await store.load(key)) ?? [], copy.sessionId, options.upToMessageId, options.title);
  await store.append(copy, lines as SessionStoreEntry[]);
  return { sessionId: copy.sessionId };
}

/** Copies a session from disk into a store. */
export async function importSessionToStore(
  sessionId: string,
  target: SessionStore,
  options: ImportSessionToStoreOptions = {},
): Promise<void> {
  const found = await need(sessionId, options);
  const size = options.batchSize && options.batchSize > 0 ? options.batchSize : 500;
  const subpaths = options.includeSubagents === false ? [] : [...(await subagents(found)).values()];
  for (const key of [found.key, ...subpaths.map((subpath) => ({ ...found.key, subpath }))]) {
    const entries = (await found.store.load(key)) ?? [];
    for (let start = 0; start < entries.length; start += size)
      await target.append(key, entries.slice(start, start + size));
  }
}
