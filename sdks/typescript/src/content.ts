// Prompts, and the blocks and decisions that programs write.

import { InvalidRequest } from "./generated/errors.js";
import type * as types from "./generated/types.js";

/** A string, in which a `/command` expands, or a list of strings, images and files. */
export type Prompt = string | readonly (string | types.Block)[];

export function toBlocks(parts: Prompt): types.Block[] {
  return [parts].flat().map((part) => {
    if (typeof part === "string") return { type: "text", text: part };
    if (part?.type) return part;
    throw new InvalidRequest("a message is a string, or an array of strings, image(...) and file(...)");
  });
}

/** The id that a session, message, receipt or request stands for. */
export function idOf(value: string | { readonly id: string } | types.Receipt): string {
  if (typeof value !== "object" || value === null) return value;
  return "messageId" in value ? value.messageId : value.id;
}

/** An image, from its bytes. */
export function image(bytes: Uint8Array, mediaType: string): types.Image {
  return { type: "image", mediaType, data: Buffer.from(bytes).toString("base64") };
}

/** A text file, image or PDF for the runtime to read. A relative path starts at the workspace. */
export function file(path: string): types.File {
  return { type: "file", path };
}

/** Run the call, with other arguments if `input` is given. */
export function Allow({ input, ...stray }: Pick<types.Allow, "input"> = {}): types.Allow {
  // Ignoring them would run the call with the arguments that the guard meant to replace.
  if (Object.keys(stray).length > 0) throw new TypeError("to change a call's arguments, write Allow({ input })");
  return { type: "allow", input };
}

/** Do not run the call, or veto the prompt or request. `interrupt` also ends the run. */
export function Deny(reason?: string, { interrupt }: Pick<types.Deny, "interrupt"> = {}): types.Deny {
  return { type: "deny", reason, interrupt };
}

/** From a hook: deny by default, and leave it to `onPermission`. */
export function Ask(reason?: string): types.Ask {
  return { type: "ask", reason };
}

/** End the run as `parked`, until `resolve` is called from any process. */
export function Park(): types.Park {
  return { type: "park" };
}

export type Allow = types.Allow;
export type Deny = types.Deny;
export type Ask = types.Ask;
export type Park = types.Park;
