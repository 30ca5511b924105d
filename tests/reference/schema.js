import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import Ajv from "ajv";

const schema = JSON.parse(readFileSync(new URL("../../docs/schema.json", import.meta.url), "utf8"));

/** Whether docs/schema.json allows a command. */
export const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(schema);

export function assertFitsSchema(command) {
  assert.ok(fitsSchema(command), `${JSON.stringify(command).slice(0, 200)}: ${JSON.stringify(fitsSchema.errors)}`);
}
