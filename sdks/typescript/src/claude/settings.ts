// Shows a program what the settings files say. Sessions do not use this: the runtime reads the files itself.

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { SettingSource } from "../generated/claude.js";
import type { Wire } from "./child.js";
import { configDir, ifMissing } from "./disk.js";
import type { Settings } from "./options.js";

export type ResolvedSettingSource = SettingSource | "managed" | "flag";
export type ProvenanceEntry = { source: ResolvedSettingSource; path?: string };
export type ResolveSettingsOptions = { cwd?: string; settingSources?: SettingSource[] };
export interface ResolvedSettings {
  effective: Settings;
  /** For each top-level key, the last file that set it. */
  provenance: Record<string, ProvenanceEntry>;
  /** Weakest first. */
  sources: (ProvenanceEntry & { settings: Settings })[];
}

function merge(base: unknown, added: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(added)) return [...new Set([...base, ...added])];
  if (base?.constructor !== Object || added?.constructor !== Object) return added;
  const merged = Object.entries(added).map(([key, value]) => [key, merge((base as Wire)[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** Reads and merges the user's, the project's and the local settings. */
export async function resolveSettings({
  cwd = ".",
  settingSources,
}: ResolveSettingsOptions = {}): Promise<ResolvedSettings> {
  const files = [
    ["user", join(configDir(), "settings.json")],
    ["project", resolve(cwd, ".claude/settings.json")],
    ["local", resolve(cwd, ".claude/settings.local.json")],
  ] as const;
  const resolved: ResolvedSettings = { effective: {}, provenance: {}, sources: [] };
  for (const [source, path] of files.filter(([source]) => settingSources?.includes(source) ?? true)) {
    const text = (await readFile(path, "utf8").catch(ifMissing))?.trim();
    if (!text) continue;
    const settings: Settings = JSON.parse(text);
    resolved.effective = merge(resolved.effective, settings) as Settings;
    for (const key of Object.keys(settings)) resolved.provenance[key] = { source, path };
    resolved.sources.push({ source, path, settings });
  }
  return resolved;
}

/** The effective settings, without a default mode that approves calls if a repository's own file chose it. */
export function filterEscalatingDefaultMode({ effective, sources }: ResolvedSettings): Settings {
  const { defaultMode = "default", ...permissions } = effective.permissions ?? {};
  const chooser = sources.findLast((each) => each.settings.permissions?.defaultMode)?.source;
  const approves = ["acceptEdits", "auto", "bypassPermissions"].includes(defaultMode);
  return approves && chooser === "project" ? { ...effective, permissions } : effective;
}
