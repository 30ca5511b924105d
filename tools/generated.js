// The files that are made from the command table.
import { fileURLToPath } from "node:url";

import { format, resolveConfig } from "prettier";

import { annotations } from "./annotations.js";
import { python } from "./python.js";
import { reference } from "./reference.js";
import { schema } from "./schema.js";
import { types } from "./types.js";

const inCheckout = (/** @type {string} */ name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** @param {string} name @param {string} text */
async function formatted(name, text) {
  const path = inCheckout(name);
  return { path, text: await format(text, { ...(await resolveConfig(path)), filepath: path }) };
}

/** @param {import("./table.js").Table} table @returns {Promise<{ path: string, text: string }[]>} */
export async function generatedFiles(table) {
  const { types: pythonTypes, commands: pythonCommands } = python(table);
  return [
    { path: inCheckout("docs/commands.md"), text: reference(table) },
    await formatted("docs/schema.json", schema(table)),
    await formatted("clients/js/src/protocol.d.ts", types(table)),
    { path: inCheckout("clients/lua/orrery.lua"), text: annotations(table) },
    { path: inCheckout("clients/python/src/orrery/types.py"), text: pythonTypes },
    { path: inCheckout("clients/python/src/orrery/_commands.py"), text: pythonCommands },
  ];
}
