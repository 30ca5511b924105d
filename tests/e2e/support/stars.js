/** An `add` of concave polygons that all lie on one spot. Their ticks take far longer than their number suggests. */
export function heapedStars(count, corners) {
  const points = Array.from({ length: corners }, (_, i) => {
    const [radius, angle] = [i % 2 ? 0.3 : 1, (2 * Math.PI * i) / corners];
    return [radius * Math.cos(angle), radius * Math.sin(angle)].map((each) => Number(each.toFixed(4)));
  });
  const star = (_, i) => ({ shape: "polygon", points, pos: [0.001 * (i % 30), 4], angle: 0.01 * i });
  return { cmd: "add", bodies: Array.from({ length: count }, star) };
}
