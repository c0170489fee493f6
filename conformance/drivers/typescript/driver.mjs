// Performs the conformance runner's operations through the TypeScript SDK, and reports what happened.

import { decode, encode } from "../../../sdks/typescript/dist/codec.js";
import { methods, structs } from "../../../sdks/typescript/dist/generated/shapes.js";
import { Agent, SnaffleError, ToolReply, tool } from "../../../sdks/typescript/dist/index.js";

const agents = new Map();
const sessions = new Map();
const running = new Map();
const calls = new Map();
let lastCall = 0;

const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const camel = (name) => name.replace(/[_/](.)/g, (_, letter) => letter.toUpperCase());

/** Forwards a callback to the runner, and gives its answer. */
function forward(name, args, signal) {
  const call = ++lastCall;
  send({ call, name, args });
  return new Promise((resolve, reject) => {
    calls.set(call, (answer) => ("raise" in answer ? reject(new Error(answer.raise)) : resolve(answer.return)));
    signal?.addEventListener("abort", () => {
      send({ cancelled: call });
      reject(signal.reason);
    });
  }).finally(() => calls.delete(call));
}

const listener = (name) => name && ((event) => void forward(name, encode(event, "Event")).catch(() => {}));

function toTool(spec) {
  if (typeof spec === "string") return spec;
  const { input_schema: inputSchema, ...rest } = spec;
  const run = async (input, { sessionId, callId, metadata, signal }) => {
    const answer = await forward(spec.name, { input, session_id: sessionId, call_id: callId, metadata }, signal);
    if (answer === undefined || typeof answer === "string") return answer;
    return Object.keys(answer).join() === "value" ? answer.value : new ToolReply(decode(answer, "ToolCallResult"));
  };
  return tool({ ...rest, inputSchema, run });
}

const toHook = (name) => async (event) => {
  const answer = await forward(name, encode(event, "HookEvent"));
  return typeof answer === "object" ? decode(answer, answer.type ? "Decision" : "HookAnswer") : answer;
};

function toExtension(spec) {
  if (spec.path) return spec;
  return (api) => {
    for (const each of spec.tools ?? []) api.tool(toTool(each));
    for (const [event, names] of Object.entries(spec.hooks ?? {})) {
      for (const name of names) api.on(event, toHook(name));
    }
    for (const [command, name] of Object.entries(spec.commands ?? {})) {
      api.command(command, (args) => forward(name, { args }));
    }
    if (spec.subscribe) api.subscribe(listener(spec.subscribe));
  };
}

const store = Object.fromEntries(
  ["create", "get", "update", "list", "delete", "append", "read", "lease"].map((verb) => {
    const [params, result] = methods[`store/${verb}`];
    const names = structs[params].map(([, property]) => property).filter((name) => name !== "callback");
    const method = async (...values) => {
      const args = encode(Object.fromEntries(names.map((name, i) => [name, values[i]])), params);
      return Object.values(decode((await forward(`store/${verb}`, args)) ?? {}, result))[0];
    };
    return [verb, method];
  }),
);

const natives = {
  tools: (tools) => tools.map(toTool),
  on_permission: (name) => (request) => forward(name, encode(request, "PermissionRequest")),
  hooks: (hooks) => Object.fromEntries(Object.entries(hooks).map(([event, names]) => [event, names.map(toHook)])),
  extensions: (extensions) => extensions.map(toExtension),
  script: (script) => script.map((reply) => (typeof reply === "string" ? reply : fromWire(reply, "ScriptReply"))),
  store: (kind) => (kind === "host" ? store : kind),
};

/** As the SDK's `decode`, but it keeps mistakes, such as an unknown key, for the SDK to meet. */
function fromWire(value, shape) {
  if (shape === undefined || value === null || typeof value !== "object") {
    return shape === "duration" && typeof value === "number" ? value * 1000 : value;
  }
  if (Array.isArray(value)) return value.map((item) => fromWire(item, shape.list));
  if (!shape.map && !structs[shape]) return decode(value, shape);
  const entries = Object.entries(value).map(([key, field]) => {
    if (shape.map) return [key, fromWire(field, shape.map)];
    if (shape === "Options" && natives[key]) return [camel(key), natives[key](field)];
    const [, property = camel(key), inner] = structs[shape].find(([wire]) => wire === key) ?? [];
    return [property, fromWire(field, inner)];
  });
  return Object.fromEntries(entries);
}

const toPrompt = (prompt) =>
  typeof prompt === "string" ? prompt : prompt.map((part) => (typeof part === "string" ? part : decode(part, "Block")));
const runResult = (result) => ({ ...encode(result, "RunResult"), events: encode(result.events, { list: "Event" }) });
const list = (name, items, type) => ({ [name]: encode(items, { list: type }) });

async function loop(events, each) {
  for await (const event of events) {
    if ((await forward(each, encode(event, "Event"))) === "break") break;
  }
}

async function perform({ op, agent: name, session: id, args = {} }, signal) {
  const agent = agents.get(name);
  const session = sessions.get(`${name}/${id}`);
  const target = op.startsWith("agent.") ? agent : session;
  const request = { signal };
  const keep = (opened) => {
    sessions.set(`${name}/${opened.id}`, opened);
    return { id: opened.id, path: opened.path };
  };
  const options = fromWire(args.options ?? {}, "Options");
  const prompt = () => [
    toPrompt(args.prompt),
    {
      ...options,
      ...(args.session_id && { session: args.session_id }),
      signal,
      strategy: args.strategy,
      idempotencyKey: args.idempotency_key,
      onNotification: listener(args.on_notification),
    },
  ];
  switch (op) {
    case "agent.new":
      return void agents.set(name, args.from ? agents.get(args.from).withOptions(options) : new Agent(options));
    case "agent.run":
    case "session.run":
      return runResult(await target.run(...prompt()));
    case "agent.stream":
    case "session.stream":
      return loop(target.stream(...prompt()), args.each);
    case "agent.close":
    case "session.close":
      return target.close();
    case "agent.session":
      return keep(await agent.session(args.session_id, { create: args.create, signal }));
    case "agent.sessions":
      return list("sessions", await agent.sessions({ cwd: args.cwd, metadata: args.metadata, signal }), "SessionInfo");
    case "agent.models":
      return list("models", await agent.models(request), "ModelInfo");
    case "agent.login_providers":
      return list("providers", await agent.loginProviders(request), "LoginProvider");
    case "agent.login_challenge":
      return encode(await agent.loginChallenge(args.provider, request), "LoginChallenge");
    case "agent.complete_login":
      return agent.completeLogin(decode(args.challenge, "LoginChallenge"), args.value, request);
    case "agent.persist_mcp_server":
      return { path: await agent.persistMcpServer(args.name, fromWire(args.server, "McpServer"), request) };
    case "client": {
      const [params, result] = methods[args.method];
      return encode(await agent.client[camel(args.method)](fromWire(args.params ?? {}, params), request), result);
    }
    case "session.submit":
      return encode(await session.submit(...prompt()), "Receipt");
    case "session.steer":
      return encode(await session.steer(...prompt()), "Receipt");
    case "session.subscribe":
      return loop(session.subscribe({ after: args.after, signal }), args.each);
    case "session.wait":
      return runResult(await session.wait(request));
    case "session.resolve":
      return runResult(await session.resolve(args.id, args.decision, request));
    case "session.approve_plan":
      return runResult(await session.approvePlan(args.plan_id, { permissionMode: args.permission_mode, signal }));
    case "session.interrupt":
      return { interrupted: await session.interrupt(request) };
    case "session.messages":
      return list("messages", await session.messages(request), "Message");
    case "session.tree":
      return list("nodes", await session.tree(request), "TreeNode");
    case "session.pending":
      return list("requests", await session.pending(request), "PermissionRequest");
    case "session.fork":
      return keep(await session.fork({ ...args, signal }));
    case "session.rollback":
      return { files: await session.rollback(args.to, { before: args.before, files: args.files, signal }) };
    case "session.compact":
      return encode(await session.compact(args.instructions, request), "SessionCompactResult");
    case "session.usage":
      return encode(await session.usage(request), "SessionUsage");
    case "session.set_model":
      return session.setModel(args.model, { provider: args.provider, signal });
    case "session.set_permission_mode":
      return session.setPermissionMode(args.permission_mode, request);
    case "session.delete":
      return session.delete(request);
    case "session.export":
      return { text: await session.export(args.format, request) };
    case "session.get_plan":
      return { text: await session.getPlan(args.plan_id, request) };
    case "session.propose_plan": {
      const expiresInMs = fromWire(args.expires_in, "duration");
      return { plan_id: await session.proposePlan(args.prompt, { expiresInMs, signal }) };
    }
    case "session.add_mcp_server":
      return encode(await session.addMcpServer(args.name, fromWire(args.server, "McpServer"), request), "McpStatus");
    default:
      throw new Error(`unknown op ${op}`);
  }
}

function describe(error) {
  if (error.name === "AbortError") return { code: "Cancelled", message: error.message };
  if (!(error instanceof SnaffleError)) return { code: "DriverError", message: error.stack };
  const { message, kind, status, retryAfterMs, result } = error;
  const info = encode({ code: error.constructor.name, message, kind, status, retryAfterMs }, "ErrorInfo");
  return { ...info, result: result && runResult(result) };
}

async function answer(message) {
  const { id } = message;
  running.set(id, new AbortController());
  try {
    send({ id, ok: (await perform(message, running.get(id).signal)) ?? {} });
  } catch (error) {
    send({ id, error: describe(error) });
  }
  running.delete(id);
}

/** Splits on LF alone: some versions of readline also split on U+2028. */
async function* lines(input) {
  let rest = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const pieces = chunk.split("\n");
    pieces[0] = rest + pieces[0];
    rest = pieces.pop();
    yield* pieces;
  }
}

for await (const line of lines(process.stdin)) {
  const message = JSON.parse(line);
  if ("cancel" in message) running.get(message.cancel)?.abort();
  else if ("do" in message) answer(message.do);
  else if ("call" in message) calls.get(message.call)?.(message);
  else answer(message);
}
await Promise.all([...agents.values()].map((agent) => agent.close()));
