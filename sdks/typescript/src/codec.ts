// Converts between the wire (snake_case, seconds) and programs (camelCase, milliseconds).
// It follows the schema's shapes, so users' own data, such as tool input and metadata, is never renamed.

import { ConfigError } from "./generated/errors.js";
import { structs, unions } from "./generated/shapes.js";
import type { Block, Message, RunResult } from "./generated/types.js";

/** A struct's or union's name, `"duration"`, or a collection of those. */
export type Shape = string | { list: Shape } | { map: Shape };
/** A field: its name on the wire, its name in programs, and its shape if it needs converting. */
export type Row = [wire: string, property: string, shape?: Shape];
export interface Union {
  members: Map<string, string>;
  unknown?: string;
}
export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A value from the wire. Fields that are newer than this SDK are ignored. */
export function decode(value: unknown, shape: Shape | undefined): unknown {
  if (shape === undefined) return value;
  if (typeof shape !== "string") return convertEach(value, shape, decode);
  if (shape === "duration") return (value as number) * 1000;
  const raw = value as Fields;
  const union = unions[shape];
  const name = union ? union.members.get(raw.type as string) : shape;
  const out: Fields = name === undefined ? { type: "unknown", raw } : {};
  for (const [wire, property, inner] of structs[name ?? union?.unknown ?? ""] ?? []) {
    if (raw[wire] !== undefined) out[property] = decode(raw[wire], inner);
  }
  if (name === "Message") out.text = textOf((out as unknown as Message).content);
  if (name === "RunResult") {
    const { notifications, sessionId } = out as unknown as RunResult;
    out.events = notifications.filter((event) => event.sessionId === sessionId);
  }
  return out;
}

/** A value for the wire. One of the wrong form goes as it is, so that the runtime says what is wrong with it. */
export function encode(value: unknown, shape: Shape | undefined): unknown {
  if (shape === undefined) return value;
  if (typeof shape !== "string") return convertEach(value, shape, encode);
  if (shape === "duration") return typeof value === "number" ? value / 1000 : value;
  if (!isObject(value)) return value;
  const union = unions[shape];
  if (union && value.type === "unknown") return value.raw;
  const rows = structs[union ? (union.members.get(value.type as string) ?? "") : shape] ?? [];
  const out: Fields = {};
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined || field === null || derived[shape] === key) continue;
    const row = rows.find(([, property]) => property === key);
    if (row) out[row[0]] = encode(field, row[2]);
    else out[strayName(key, rows)] = field;
  }
  return out;
}

/** The fields that `decode` adds. */
const derived: Record<string, string> = { Message: "text", RunResult: "events" };

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The wire name of a key that this SDK does not know, which a newer runtime may. */
function strayName(key: string, rows: Row[]): string {
  const name = snakeCase(key);
  // Passing `timeout` on would read milliseconds as seconds.
  const meant = rows.find(([wire]) => wire === name);
  if (meant) throw new ConfigError(`unknown option \`${key}\`; did you mean \`${meant[1]}\`?`);
  return name;
}

function convertEach(value: unknown, shape: Exclude<Shape, string>, convert: typeof encode): unknown {
  if ("list" in shape) return Array.isArray(value) ? value.map((item) => convert(item, shape.list)) : value;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item, shape.map)]));
}

function textOf(content: Block[]): string {
  return content
    .map((block) => (block.type === "text" ? block.text : block.type === "tool_result" ? textOf(block.content) : ""))
    .join("");
}

/** One line of JSON. Lone surrogates, which UTF-8 cannot hold, become U+FFFD. */
export function toLine(message: unknown): string {
  const json = JSON.stringify(message);
  if (!json.includes("\\ud")) return `${json}\n`;
  // JSON.stringify escapes only the lone ones. Escaped backslashes are matched too, to step over them.
  return `${json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (match) => (match.length === 2 ? match : "\ufffd"))}\n`;
}
