// Logs as docs/log-format.md describes them.
import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

// A gzip file ends with the CRC-32 of its contents, and their length.
function checksum(text) {
  const zipped = gzipSync(text);
  return zipped
    .readUInt32LE(zipped.length - 8)
    .toString(16)
    .padStart(8, "0");
}

export async function readRecords(path) {
  const lines = (await readFile(path, "utf8")).trimEnd().split("\n");
  for (const line of lines) assert.equal(line.slice(0, 9), `${checksum(line.slice(9))} `);
  return lines.map((line) => JSON.parse(line.slice(9)));
}

/** Lets `edit` change a log's records, and gives each the checksum that it then needs. */
export async function editRecords(path, edit) {
  const records = await readRecords(path);
  edit(records);
  const texts = records.map((record) => JSON.stringify(record));
  await writeFile(path, texts.map((text) => `${checksum(text)} ${text}\n`).join(""));
}

/** The path of a world's only recording. */
export async function recordingOf(directory, world) {
  const names = (await readdir(directory)).filter((name) => name.startsWith(`${world}.`));
  assert.equal(names.length, 1);
  return join(directory, names[0]);
}
