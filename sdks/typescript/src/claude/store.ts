// Session stores: the interface, and one in memory.

import { summarise } from "./transcript.js";

/** Names a transcript. `subpath` is for a subagent's. */
export type SessionKey = { projectKey: string; sessionId: string; subpath?: string };
export type SessionStoreEntry = { type: string; uuid?: string; timestamp?: string; [field: string]: unknown };
type Listed = { sessionId: string; mtime: number };
export type SessionSummaryEntry = Listed & { data: Record<string, unknown> };

/** Keeps a copy of transcripts elsewhere. */
export interface SessionStore {
  /** Adds lines, in order. */
  append(key: SessionKey, entries: SessionStoreEntry[]): Promise<void>;
  /** All the lines, or null for an unknown key. */
  load(key: SessionKey): Promise<SessionStoreEntry[] | null>;
  /** Deletes a transcript. A session's takes its subagents' with it. */
  delete?(key: SessionKey): Promise<void>;
  /** The project's sessions, without subagents. */
  listSessions?(projectKey: string): Promise<Listed[]>;
  /** What `foldSessionSummary` gave for each of the project's sessions. */
  listSessionSummaries?(projectKey: string): Promise<SessionSummaryEntry[]>;
  /** The `subpath` of each transcript under a session. */
  listSubkeys?(key: Omit<SessionKey, "subpath">): Promise<string[]>;
}

/** A session's summary after more lines. A store keeps it to list sessions without loading them. */
export function foldSessionSummary(
  previous: SessionSummaryEntry | undefined,
  key: SessionKey,
  entries: SessionStoreEntry[],
  options: { mtime?: number } = {},
): SessionSummaryEntry {
  return {
    sessionId: key.sessionId,
    mtime: options.mtime ?? previous?.mtime ?? 0,
    data: summarise(entries, previous?.data),
  };
}

type Held = { key: SessionKey; summary?: SessionSummaryEntry; transcripts: Map<string, SessionStoreEntry[]> };

function place({ projectKey, sessionId }: SessionKey): string {
  return JSON.stringify([projectKey, sessionId]);
}

/** A store for tests. */
export class InMemorySessionStore implements SessionStore {
  readonly #sessions = new Map<string, Held>();
  #clock = 0;

  async append(key: SessionKey, entries: SessionStoreEntry[]): Promise<void> {
    const held: Held = this.#sessions.get(place(key)) ?? { key, transcripts: new Map() };
    const lines = held.transcripts.get(key.subpath ?? "") ?? [];
    for (const entry of entries) lines.push(entry);
    held.transcripts.set(key.subpath ?? "", lines);
    this.#sessions.set(place(key), held);
    // Two appends in one millisecond still have an order.
    this.#clock = Math.max(this.#clock + 1, Date.now());
    if (!key.subpath) held.summary = foldSessionSummary(held.summary, key, entries, { mtime: this.#clock });
  }

  async load(key: SessionKey): Promise<SessionStoreEntry[] | null> {
    return this.#lines(key) ?? null;
  }

  async delete(key: SessionKey): Promise<void> {
    if (key.subpath) this.#sessions.get(place(key))?.transcripts.delete(key.subpath);
    else this.#sessions.delete(place(key));
  }

  async listSessions(projectKey: string): Promise<Listed[]> {
    return this.#summaries(projectKey).map(({ sessionId, mtime }) => ({ sessionId, mtime }));
  }

  async listSessionSummaries(projectKey: string): Promise<SessionSummaryEntry[]> {
    return this.#summaries(projectKey);
  }

  async listSubkeys(key: Omit<SessionKey, "subpath">): Promise<string[]> {
    return [...(this.#sessions.get(place(key))?.transcripts.keys() ?? [])].filter(Boolean);
  }

  /** The lines under a key, without waiting. */
  getEntries(key: SessionKey): SessionStoreEntry[] {
    return this.#lines(key) ?? [];
  }

  /** The number of sessions. */
  get size(): number {
    return [...this.#sessions.values()].filter((held) => held.summary).length;
  }

  clear(): void {
    this.#sessions.clear();
  }

  #lines(key: SessionKey): SessionStoreEntry[] | undefined {
    return this.#sessions
      .get(place(key))
      ?.transcripts.get(key.subpath ?? "")
      ?.slice();
  }

  #summaries(projectKey: string): SessionSummaryEntry[] {
    return [...this.#sessions.values()].flatMap(({ key, summary }) => (key.projectKey === projectKey && summary) || []);
  }
}
