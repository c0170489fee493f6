// The names that a TypeScript fragment in the docs may use without defining them.

import type * as snaffle from "snaffle";

declare global {
  const Agent: typeof snaffle.Agent;
  const Deny: typeof snaffle.Deny;
  const file: typeof snaffle.file;
  type ExtensionApi = snaffle.ExtensionApi;

  const agent: snaffle.Agent;
  const deployments: { get(id: string, options: { signal: AbortSignal }): Promise<object> };
  const getDeployment: snaffle.Tool;
  const token: string;
}
