// Makes the npm tarballs: the SDK, its stand-in for claude-agent-sdk, and the package that holds the binary for one platform.
// Usage: node scripts/pack.js BINARY OUT_DIR [PLATFORM-ARCH]

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];

const [binary, out, platform = `${process.platform}-${process.arch}`] = process.argv.slice(2);
if (!out || !PLATFORMS.includes(platform)) {
  console.error(`usage: node scripts/pack.js BINARY OUT_DIR [${PLATFORMS.join("|")}]`);
  process.exit(2);
}
const sdk = fileURLToPath(new URL("..", import.meta.url));
const { scripts: _, devDependencies: __, ...manifest } = JSON.parse(readFileSync(join(sdk, "package.json"), "utf8"));
const { version, license } = manifest;

function pack(manifest, files) {
  const folder = mkdtempSync(join(tmpdir(), "snaffle-pack-"));
  try {
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    for (const [name, source] of Object.entries({ ...files, LICENSE: join(sdk, "../../LICENSE") })) {
      cpSync(source, join(folder, name), { recursive: true, dereference: true });
      if (name.startsWith("bin/")) chmodSync(join(folder, name), 0o755);
    }
    execFileSync("npm", ["pack", "--silent", "--pack-destination", resolve(out)], { cwd: folder, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

mkdirSync(out, { recursive: true });
// They are added here, so that working on the SDK never fetches a released binary.
const optionalDependencies = Object.fromEntries(PLATFORMS.map((each) => [`snaffle-${each}`, version]));
pack({ ...manifest, optionalDependencies }, { dist: join(sdk, "dist") });
// An npm alias names a whole package, never a subpath, so this one has `snaffle/claude` as its root.
const standIn = { name: "snaffle-claude", exports: { ...manifest.exports, ".": manifest.exports["./claude"] } };
pack({ ...manifest, ...standIn, optionalDependencies }, { dist: join(sdk, "dist") });
const [os, cpu] = platform.split("-");
const description = `The snaffle binary for ${platform}.`;
pack({ name: `snaffle-${platform}`, version, description, license, os: [os], cpu: [cpu] }, { "bin/snaffle": binary });
