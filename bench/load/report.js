// Summing up, and printing.

/** @param {number[]} samples @param {number} share From 0 to 1. */
export function percentile(samples, share) {
  return [...samples].sort((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

/** @param {number[]} samples */
export const median = (samples) => percentile(samples, 0.5);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {number} bytes */
export const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** @param {string} label @param {string} text */
export function row(label, text) {
  console.log(`  ${label.padEnd(26)}${text}`);
}

/** A missed goal makes the status 1. @param {string} text @param {boolean} met */
export function goal(text, met) {
  console.log(`  ${met ? "met" : "MISSED"}: ${text}`);
  if (!met) process.exitCode = 1;
}
