// Schemas for tool input and structured output: plain JSON Schema, or any Standard Schema such as zod's.

import { ConfigError } from "./generated/errors.js";

type Issue = { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined };
type Validated<T> = { value: T; issues?: undefined } | { issues: readonly Issue[] };

/** The part of https://standardschema.dev that snaffle uses. */
export interface StandardSchema<T = unknown> {
  readonly "~standard": {
    readonly vendor: string;
    readonly types?: { readonly output: T } | undefined;
    readonly validate: (value: unknown) => Validated<unknown> | Promise<Validated<unknown>>;
    readonly jsonSchema?: { readonly input: (options: { target: "draft-2020-12" }) => Record<string, unknown> };
  };
}

/** A JSON Schema, or a Standard Schema whose values have the type `T`. */
export type Schema<T = unknown> = StandardSchema<T> | { readonly [keyword: string]: unknown; "~standard"?: never };

function standard(schema: Schema | undefined): StandardSchema["~standard"] | undefined {
  return schema?.["~standard"];
}

export function toJsonSchema(schema: Schema): unknown {
  const library = standard(schema);
  if (!library && typeof schema === "function") throw new ConfigError("a schema is JSON Schema, or one such as zod's");
  if (!library) return schema;
  if (library.jsonSchema) return library.jsonSchema.input({ target: "draft-2020-12" });
  throw new ConfigError(
    `this ${library.vendor} schema cannot describe itself as JSON Schema; use one that implements Standard JSON ` +
      "Schema, such as zod 4.2 or later, or pass a JSON Schema",
  );
}

/** Applies a Standard Schema's own defaults, transforms and refinements. The runtime has checked the rest. */
export async function parse<T>(schema: Schema<T> | undefined, value: unknown): Promise<T> {
  const result = (await standard(schema)?.validate(value)) ?? { value };
  if (!result.issues) return result.value as T;
  const describe = ({ message, path = [] }: Issue) => {
    const at = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return at ? `${at}: ${message}` : message;
  };
  throw new Error(result.issues.map(describe).join("; "));
}
