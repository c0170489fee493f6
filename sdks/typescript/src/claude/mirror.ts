// Keeps `sessionStore` up to date during a session, and gives the runtime a stored session to resume.

import { mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Wire } from "./child.js";
import { configDir, DiskStore, ifMissing, projectKey } from "./disk.js";
import type { Options } from "./options.js";
import type { SessionStore, SessionStoreEntry } from "./store.js";
import { isId } from "./transcript.js";

const TIMEOUT_MS = 60_000;
const RETRY_PAUSES_MS = [200, 800, undefined];
const BATCH = 500;

class Late extends Error {}

function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  return new Promise((settle, fail) => {
    const timer = setTimeout(() => fail(new Late(`sessionStore timed out after ${ms} ms`)), ms);
    Promise.resolve(work)
      .then(settle, fail)
      .finally(() => clearTimeout(timer));
  });
}

/** `report` is given a `mirror_error` message for lines that the store would not take. */
export class Mirror {
  #config: string;
  #temporary = false;
  #unsent = new Map<string, SessionStoreEntry[]>();
  #sending = Promise.resolve();

  constructor(
    private readonly store: SessionStore,
    private readonly options: Options,
    private readonly report: (message: Wire) => void,
  ) {
    this.#config = resolve(options.cwd ?? ".", configDir(options.env));
  }

  add(path: string, entries: SessionStoreEntry[]): void {
    const unsent = (this.#unsent.get(path) ?? []).concat(entries);
    this.#unsent.set(path, unsent);
    if (this.options.sessionStoreFlush === "eager" || unsent.length >= BATCH) void this.flush();
  }

  flush(): Promise<void> {
    const unsent = this.#unsent;
    this.#unsent = new Map();
    this.#sending = this.#sending.then(async () => {
      for (const [path, entries] of unsent) await this.#append(path, entries);
    });
    return this.#sending;
  }

  async finish(): Promise<void> {
    await this.flush();
    if (this.#temporary) await rm(this.#config, { recursive: true, force: true }).catch(() => {});
  }

  async #append(path: string, entries: SessionStoreEntry[]): Promise<void> {
    const inside = relative(join(this.#config, "projects"), path.replace(/\.jsonl$/, ""));
    const [projectKey = "", sessionId = "", ...below] = inside.split(sep);
    const key = { projectKey, sessionId, ...(below.length > 0 && { subpath: below.join("/") }) };
    for (const pause of RETRY_PAUSES_MS) {
      try {
        if (projectKey === "..") throw new Error(`${path} is outside ${this.#config}; set CLAUDE_CONFIG_DIR in env`);
        return await within(TIMEOUT_MS, this.store.append(key, entries));
      } catch (thrown) {
        // An append that timed out may still land, so it is not repeated.
        if (pause && !(thrown instanceof Late)) await sleep(pause);
        else {
          const error = thrown instanceof Error ? thrown.message : String(thrown);
          return this.report({
            type: "system",
            subtype: "mirror_error",
            error,
            key,
            uuid: crypto.randomUUID(),
            session_id: sessionId,
          });
        }
      }
    }
  }

  /** The options to start with. A session to resume is first written into a temporary config directory. */
  async restore(): Promise<Options> {
    const { store, options } = this;
    const ask = <Value>(call: Promise<Value>) => within(options.loadTimeoutMs ?? TIMEOUT_MS, call);
    const project = projectKey(options.cwd);
    const listed =
      options.continue && !options.resume && store.listSessions ? await ask(store.listSessions(project)) : [];
    const latestFirst = listed.toSorted((a, b) => b.mtime - a.mtime).map((each) => each.sessionId);
    for (const sessionId of [options.resume ?? "", ...latestFirst].filter(isId)) {
      const key = { projectKey: project, sessionId };
      const entries = await ask(store.load(key));
      if (!entries?.length || entries[0]?.isSidechain) continue;
      const disk = new DiskStore(await this.#borrowConfig());
      await disk.append(key, entries);
      for (const subpath of store.listSubkeys ? await ask(store.listSubkeys(key)) : []) {
        await disk.append({ ...key, subpath }, (await ask(store.load({ ...key, subpath }))) ?? []);
      }
      return {
        ...options,
        resume: sessionId,
        env: { ...(options.env ?? process.env), CLAUDE_CONFIG_DIR: this.#config },
      };
    }
    return options;
  }

  /** A config directory with no sessions, whose settings, skills and memory are links to the user's. */
  async #borrowConfig(): Promise<string> {
    const real = this.#config;
    this.#config = await mkdtemp(join(tmpdir(), "snaffle-resume-"));
    this.#temporary = true;
    const names = (await readdir(real).catch(ifMissing)) ?? [];
    for (const name of names) if (name !== "projects") await symlink(join(real, name), join(this.#config, name));
    const beside = (await readdir(join(real, "..")).catch(ifMissing)) ?? [];
    if (beside.includes(".claude.json") && !names.includes(".claude.json"))
      await symlink(join(real, "../.claude.json"), join(this.#config, ".claude.json"));
    return this.#config;
  }
}
