// Each shape is one rectangle, whose pixels work out their signed distance to its outline. That gives antialiasing,
// rounding and holes with no triangulation, and one draw call keeps the shapes in their order.

/** Texels in a row of a table. WebGL 2 allows at least this many. */
export const TABLE_WIDTH = 2048;

/**
 * Texels in a shape's record, where pixels are the device's, from the bottom left:
 * 0. its frame: x and y in pixels, and the cosine and sine of its angle;
 * 1. the box around its edges, in metres: the least x and y, then the greatest;
 * 2. its first edge, the number of its edges, its radius in pixels, and its flags;
 * 3. the colour of its inside, with premultiplied alpha;
 * 4. that of its rim.
 */
export const RECORD_TEXELS = 5;

/** The flags. A shape that is cut into strips does not reach past a cut. */
export const [SOLID, CUT_BELOW, CUT_ABOVE] = [1, 2, 4];

const COMMON = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
uniform float scale;
uniform float rimWidth;
vec4 texel(sampler2D table, int i) {
  return texelFetch(table, ivec2(i % ${TABLE_WIDTH}, i / ${TABLE_WIDTH}), 0);
}`;

export const VERTEX_SHADER = `${COMMON}
uniform sampler2D records;
uniform vec2 canvasSize;
flat out vec4 frame, outline, fill, rim;

void main() {
  int record = gl_VertexID / 6 * ${RECORD_TEXELS};
  frame = texel(records, record);
  vec4 box = texel(records, record + 1) * scale;
  outline = texel(records, record + 2);
  fill = texel(records, record + 3);
  rim = texel(records, record + 4);

  int flags = int(outline.w);
  float margin = outline.z + 0.5 * rimWidth + 0.5;
  box += margin * vec4(-1, (flags & ${CUT_BELOW}) == 0 ? -1 : 0, 1, (flags & ${CUT_ABOVE}) == 0 ? 1 : 0);
  int corner = gl_VertexID % 6;
  if (corner > 2) corner -= 2;
  vec2 local = vec2((corner & 1) == 0 ? box.x : box.z, corner < 2 ? box.y : box.w);
  vec2 pixel = frame.xy + mat2(frame.zw, -frame.w, frame.z) * local;
  gl_Position = vec4(2.0 * pixel / canvasSize - 1.0, 0, 1);
}`;

export const FRAGMENT_SHADER = `${COMMON}
uniform sampler2D edges;
flat in vec4 frame, outline, fill, rim;
out vec4 color;

void main() {
  vec2 point = (gl_FragCoord.xy - frame.xy) * mat2(frame.zw, -frame.w, frame.z);
  int first = int(outline.x);
  int count = int(outline.y);
  float nearest = count == 0 ? dot(point, point) : 1e30;
  bool inside = false;
  for (int i = 0; i < count; i++) {
    vec4 edge = texel(edges, first + i) * scale;
    vec2 along = edge.zw - edge.xy;
    vec2 offset = point - edge.xy;
    vec2 away = offset - along * clamp(dot(offset, along) / max(dot(along, along), 1e-12), 0.0, 1.0);
    nearest = min(nearest, dot(away, away));
    bool straddles = (edge.y > point.y) != (edge.w > point.y);
    if (straddles && (along.x * offset.y > along.y * offset.x) == (along.y > 0.0)) inside = !inside;
  }
  bool solid = (int(outline.w) & ${SOLID}) != 0;
  float outside = (inside && solid ? -sqrt(nearest) : sqrt(nearest)) - outline.z;
  vec4 over = rim * clamp(0.5 * rimWidth + 0.5 - abs(outside), 0.0, 1.0);
  color = over + (1.0 - over.a) * fill * clamp(0.5 - outside, 0.0, 1.0);
}`;
