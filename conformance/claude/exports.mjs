// Prints, as JSON, what the upstream package has and `snaffle/claude` lacks. The TypeScript compiler judges the types.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [packages, sdk] = process.argv.slice(2);
const paths = [join(packages, "@anthropic-ai/claude-agent-sdk/sdk"), join(sdk, "dist/claude/index")];
const [theirs, ours] = await Promise.all([import(`${paths[0]}.mjs`), import(`${paths[1]}.js`)]);
const differs = (name) =>
  typeof theirs[name] !== typeof ours[name] || JSON.stringify(theirs[name]) !== JSON.stringify(ours[name]);
const gaps = Object.keys(theirs).filter(differs);

// One line for each claim, so that an error's line number names it.
const declared = readFileSync(`${paths[0]}.d.ts`, "utf8");
const types = [...declared.matchAll(/^export declare (?:type|interface) (\w+)/gm)].map(([, name]) => name);
const functions = Object.keys(ours).filter((name) => declared.includes(`export declare function ${name}(`));
const fits = (narrow, wide) => `((value: ${narrow}): ${wide} => value);`;
const claims = [
  ...types.map((name) => [name, `export type { ${name} } from "${paths[1]}.js";`]),
  ...["Options", "Query", "InMemorySessionStore", "SessionStore", "WarmQuery"].map((name) => [
    `keyof ${name}`,
    fits(`keyof Theirs.${name}`, `keyof Ours.${name}`),
  ]),
  ...["Options", "SDKUserMessage"].map((name) => [
    `${name} of theirs fits ours`,
    fits(`Plain<Theirs.${name}>`, `Plain<Ours.${name}>`),
  ]),
  ...functions.map((name) => [
    `${name} (parameters)`,
    fits(`Parameters<typeof Theirs.${name}>["length"]`, `Parameters<typeof Ours.${name}>["length"]`),
  ]),
];
const head = [
  `import type * as Theirs from "${paths[0]}.js";`,
  `import type * as Ours from "${paths[1]}.js";`,
  // Callbacks and Anthropic's own message types are narrower here, to what the runtime sends and takes.
  'type Plain<T> = Omit<T, "hooks" | "message">;',
];
const folder = mkdtempSync(join(tmpdir(), "exports-"));
writeFileSync(join(folder, "claims.mts"), [...head, ...claims.map(([, line]) => line)].join("\n"));
const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", "--typeRoots"];
const command = [...flags, join(sdk, "node_modules/@types"), "claims.mts"];
const { stdout } = spawnSync(join(sdk, "node_modules/.bin/tsc"), command, { cwd: folder, encoding: "utf8" });
rmSync(folder, { recursive: true });
for (const [error, line] of stdout.matchAll(/^(?:claims\.mts\((\d+),|\S).*/gm))
  gaps.push(claims[line - 1 - head.length]?.[0] ?? error);
if (process.env.VERBOSE) console.error(stdout);
console.log(JSON.stringify(gaps));
