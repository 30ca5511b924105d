/**
 * An `add` of concave polygons that all lie on one spot. Their ticks take far longer than their number suggests.
 * @param {number} count
 * @param {number} corners
 */
export function heapedStars(count, corners) {
  const points = Array.from({ length: corners }, (_, i) => {
    const [radius, angle] = [i % 2 ? 0.3 : 1, (2 * Math.PI * i) / corners];
    return [radius * Math.cos(angle), radius * Math.sin(angle)].map((each) => Number(each.toFixed(4)));
  });
  return {
    cmd: "add",
    bodies: Array.from({ length: count }, (_, i) => ({
      shape: "polygon",
      points,
      pos: [0.001 * (i % 30), 4],
      angle: 0.01 * i,
    })),
  };
}
