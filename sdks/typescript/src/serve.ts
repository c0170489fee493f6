// Runs this process as an extension program, which the runtime starts on its own stdio.

import { Agent } from "./agent.js";
import { Connection } from "./connection.js";
import { importRegister, loadExtensions, type Register } from "./extension.js";
import { RuntimeExited } from "./generated/errors.js";
import type { ExtensionLoadParams } from "./generated/types.js";
import { Host, Scope } from "./host.js";

/**
 * Serves an extension, and exits when the runtime does. With no `register`, it serves the file that the runtime names.
 * From here on, what the program prints goes to stderr.
 */
export function serveExtension<Config>(register?: Register<Config>): void {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const host: Host = new Host(() => ({ connection, stop: async () => {} }));
  const connection = new Connection(process.stdin, { write, handle: host.handle, setBusy() {} });
  const loader = new Scope();
  loader.targets.set("extension/load", async ({ path, config }: ExtensionLoadParams) => {
    const scope = new Scope();
    const source = { register: register ?? (await importRegister(path)), config };
    const { added } = await loadExtensions([source], host.dir, new Agent({}, host), scope);
    host.retain([scope]);
    return added;
  });
  host.retain([loader]);
  process.stdin.on("close", () => connection.fail(new RuntimeExited("the runtime that started this extension exited")));
  connection.onFailure.add(() => process.exit());
}
