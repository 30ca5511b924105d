// Writes every file that is made from the command table. scripts/generate builds what this needs.
//     node tools/generate.js TABLE_PROGRAM
import { writeFileSync } from "node:fs";

import { generatedFiles } from "./generated.js";
import { readTable } from "./table.js";

for (const { path, text } of await generatedFiles(readTable(process.argv[2]))) writeFileSync(path, text);
