// A blob is a closed ring of bodies, joined by links that keep an area.
/** @import { Body, Link } from "../orrery.js" */

/**
 * @param {import("./paint.js").Picture} world
 * @returns {Body[][]} The beads of each blob, in order. A ring that has been cut is no blob.
 */
export function blobsOf({ bodies, links }) {
  /** @type {Map<number, Link["b"]>} */
  const next = new Map();
  for (const { a, b, area } of links.values()) if (area) next.set(a, b);

  const blobs = [];
  for (const first of next.keys()) {
    const beads = [];
    let bead = bodies.get(first);
    while (bead && next.has(bead.id)) {
      const after = next.get(bead.id) ?? 0;
      next.delete(bead.id);
      beads.push(bead);
      bead = bodies.get(after);
    }
    if (bead?.id === first) blobs.push(beads);
  }
  return blobs;
}

/**
 * @param {Body} body
 * @param {import("./paint.js").Picture} world
 * @returns {Body[]} The beads of the blob that it is one of, or else the body alone.
 */
export function wholeOf(body, world) {
  return blobsOf(world).find((beads) => beads.some(({ id }) => id === body.id)) ?? [body];
}
