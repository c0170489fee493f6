// The transcripts under a config directory, as a session store.

import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { mkdir, open, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import type { SessionKey, SessionStore, SessionStoreEntry, SessionSummaryEntry } from "./store.js";
import { isId, summarise } from "./transcript.js";

/** A listing reads this many bytes at each end of a transcript. */
const GLANCE = 1 << 16;

export function configDir(env: Record<string, string | undefined> = process.env): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude");
}

/** The name under which the sessions of a working directory are kept. */
export function projectKey(directory = "."): string {
  let path = resolve(directory);
  try {
    path = realpathSync(path);
  } catch {
    // Its sessions outlive it.
  }
  path = path.normalize("NFC");
  const key = path.replace(/[^A-Za-z0-9]/g, "-");
  const hash = path.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return key.length <= 200 ? key : `${key.slice(0, 200)}-${Math.abs(hash).toString(36)}`;
}

/** For `catch`: nothing if the file is missing. Any other failure is passed on. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}

function parse(lines: string[]): SessionStoreEntry[] {
  return lines.flatMap((line) => {
    try {
      return line.trimStart().startsWith("{") ? [JSON.parse(line)] : [];
    } catch {
      // A crash can leave half a line.
      return [];
    }
  });
}

export class DiskStore implements SessionStore {
  readonly #root: string;

  constructor(config = configDir()) {
    this.#root = join(config, "projects");
  }

  #stem({ projectKey, sessionId, subpath = "" }: SessionKey): string {
    const session = resolve(this.#root, projectKey, sessionId);
    const stem = resolve(session, subpath);
    if (subpath && !stem.startsWith(session + sep)) throw new Error(`the subpath \`${subpath}\` leaves its session`);
    return stem;
  }

  /** The projects of a directory and then of its git worktrees, or all. */
  async *projects(directory: string | undefined, worktrees = true): AsyncGenerator<string> {
    if (!directory) return yield* (await readdir(this.#root).catch(ifMissing)) ?? [];
    yield projectKey(directory);
    if (!worktrees) return;
    const listing = await new Promise<string>((done) =>
      execFile("git", ["worktree", "list", "--porcelain"], { cwd: directory, timeout: 5000 }, (_, out) => done(out)),
    );
    for (const [, path] of listing.matchAll(/^worktree (.+)$/gm)) yield projectKey(path);
  }

  async has(key: SessionKey): Promise<boolean> {
    return Boolean((await stat(`${this.#stem(key)}.jsonl`).catch(ifMissing))?.size);
  }

  /** What is kept beside a subagent's transcript comes last, as in any store. */
  async load(key: SessionKey): Promise<SessionStoreEntry[] | null> {
    const [text, about = ""] = await Promise.all(
      ["jsonl", "meta.json"].map((end) => readFile(`${this.#stem(key)}.${end}`, "utf8").catch(ifMissing)),
    );
    if (text === undefined) return null;
    return [...parse(text.split("\n")), ...parse([about]).map((entry) => ({ ...entry, type: "agent_metadata" }))];
  }

  async append(key: SessionKey, entries: SessionStoreEntry[]): Promise<void> {
    const stem = this.#stem(key);
    await mkdir(dirname(stem), { recursive: true });
    const about = entries.findLast((entry) => entry.type === "agent_metadata");
    if (about) await writeFile(`${stem}.meta.json`, JSON.stringify({ ...about, type: undefined }));
    const lines = entries
      .filter((entry) => entry.type !== "agent_metadata")
      .map((entry) => `${JSON.stringify(entry)}\n`);
    const file = await open(`${stem}.jsonl`, "a+", 0o600);
    try {
      const { size } = await file.stat();
      const torn = size > 0 && (await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer.toString() !== "\n";
      await file.appendFile((torn ? "\n" : "") + lines.join(""));
    } finally {
      await file.close();
    }
  }

  async delete(key: SessionKey): Promise<void> {
    await rm(`${this.#stem(key)}.jsonl`);
    await rm(this.#stem(key), { recursive: true, force: true });
  }

  async listSubkeys(key: SessionKey): Promise<string[]> {
    const files = (await readdir(this.#stem(key), { recursive: true }).catch(ifMissing)) ?? [];
    return files
      .filter((file) => file.endsWith(".jsonl"))
      .map((file) => file.slice(0, -".jsonl".length).replaceAll(sep, "/"));
  }

  async listSessionSummaries(projectKey: string): Promise<SessionSummaryEntry[]> {
    const summaries = [];
    for (const name of (await readdir(join(this.#root, projectKey)).catch(ifMissing)) ?? []) {
      const sessionId = name.slice(0, -".jsonl".length);
      if (name.endsWith(".jsonl") && isId(sessionId)) summaries.push(await this.glance({ projectKey, sessionId }));
    }
    return summaries;
  }

  async glance(key: SessionKey): Promise<SessionSummaryEntry> {
    const file = await open(`${this.#stem(key)}.jsonl`);
    try {
      const { size, mtimeMs } = await file.stat();
      const lines: string[] = [];
      let read = 0;
      // Whole lines, because a first prompt can be longer than a glance.
      for await (const line of file.readLines({ autoClose: false })) {
        lines.push(line);
        read += Buffer.byteLength(line) + 1;
        if (read > GLANCE) break;
      }
      const { buffer, bytesRead } = await file.read(Buffer.alloc(GLANCE), 0, GLANCE, Math.max(read, size - GLANCE));
      const data = summarise(parse(lines.concat(buffer.toString("utf8", 0, bytesRead).split("\n"))));
      return { sessionId: key.sessionId, mtime: Math.floor(mtimeMs), data: { ...data, fileSize: size } };
    } finally {
      await file.close();
    }
  }
}
