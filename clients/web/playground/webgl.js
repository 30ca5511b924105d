import { rgbaOf } from "./colors.js";
import { BOX, EDGES, FLAGS, LENGTH } from "./pieces.js";
import { FRAGMENT_SHADER, RECORD_TEXELS, TABLE_WIDTH, VERTEX_SHADER } from "./shaders.js";
/** @import { Vec2 } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

const ROW_FLOATS = 4 * TABLE_WIDTH;

/** A list of numbers that is written anew for each frame, and that a shader reads as a texture. */
class Table {
  floats = new Float32Array(ROW_FLOATS);
  length = 0;
  #gl;
  #unit;
  #textureRows = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {WebGLUniformLocation | null} sampler
   * @param {number} unit
   */
  constructor(gl, sampler, unit) {
    this.#gl = gl;
    this.#unit = unit;
    gl.uniform1i(sampler, unit);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  }

  /**
   * @param {number} count
   * @returns {number} Where in `floats` to write so many more.
   */
  extend(count) {
    const at = this.length;
    this.length += count;
    if (this.length > this.floats.length) {
      const old = this.floats;
      this.floats = new Float32Array(ROW_FLOATS * Math.ceil((1.5 * this.length) / ROW_FLOATS));
      this.floats.set(old);
    }
    return at;
  }

  /** Hands the list to the GPU, and empties it. */
  upload() {
    const gl = this.#gl;
    const [rows, used] = [this.floats.length / ROW_FLOATS, Math.ceil(this.length / ROW_FLOATS)];
    gl.activeTexture(gl.TEXTURE0 + this.#unit);
    if (rows > this.#textureRows)
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TABLE_WIDTH, rows, 0, gl.RGBA, gl.FLOAT, null);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TABLE_WIDTH, used, gl.RGBA, gl.FLOAT, this.floats);
    this.#textureRows = rows;
    this.length = 0;
  }
}

/**
 * Draws shapes by the thousand with WebGL. As for a pen, points are the world's, and radii are in CSS pixels.
 * Nothing on the GPU lasts from one frame to the next, so a context that was lost needs only a new GlPen.
 */
export class GlPen {
  #gl;
  #program;
  #records;
  #edges;
  /** The next record's frame, then its fill and its rim. */
  #frame = new Float32Array(4);
  #colors = new Float32Array(8);
  // From the world to the canvas, in the device's pixels. It is worked out in doubles, as a GPU could not.
  #origin = [0, 0];
  #scale = 1;
  #density = 1;
  #field = [0, 0, 0, 0];

  /**
   * @param {WebGL2RenderingContext} gl
   * @returns {GlPen | undefined} None if the shaders cannot run on it.
   */
  static on(gl) {
    const program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = gl.createShader(type);
      if (!shader) return undefined;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return new GlPen(gl, program);
    console.warn("drawing without WebGL:", gl.getProgramInfoLog(program));
    return undefined;
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {WebGLProgram} program
   */
  constructor(gl, program) {
    this.#gl = gl;
    this.#program = program;
    gl.useProgram(program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.#records = new Table(gl, gl.getUniformLocation(program, "records"), 0);
    this.#edges = new Table(gl, gl.getUniformLocation(program, "edges"), 1);
  }

  /**
   * Draws one frame, as large as that pen's and from its camera.
   * @param {Pen} pen
   * @param {() => void} addShapes
   */
  draw({ context, camera, density, theme }, addShapes) {
    const gl = this.#gl;
    const { width, height } = context.canvas;
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    // A browser may give a smaller buffer than it was asked for, and stretch it.
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    this.#density = (density * size[0]) / width;
    this.#scale = camera.scale * this.#density;
    this.#origin = camera.toWorld([0, height / density]);
    this.#field = rgbaOf(theme.field);
    addShapes();

    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(this.#program, name);
    gl.uniform2fv(uniform("canvasSize"), size);
    gl.uniform1f(uniform("scale"), this.#scale);
    gl.uniform1f(uniform("rimWidth"), this.#density);
    const count = this.#records.length / (4 * RECORD_TEXELS);
    this.#records.upload();
    this.#edges.upload();
    gl.viewport(0, 0, size[0], size[1]);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 6 * count);
  }

  /**
   * Sets the frame that the next pieces are in.
   * @param {Vec2} pos
   * @param {number} angle
   */
  place(pos, angle) {
    const frame = this.#frame;
    frame[0] = (pos[0] - this.#origin[0]) * this.#scale;
    frame[1] = (pos[1] - this.#origin[1]) * this.#scale;
    frame[2] = Math.cos(angle);
    frame[3] = Math.sin(angle);
  }

  /**
   * Moves that frame along its own x.
   * @param {number} pixels
   */
  shift(pixels) {
    this.#frame[0] += this.#frame[2] * pixels * this.#density;
    this.#frame[1] += this.#frame[3] * pixels * this.#density;
  }

  /**
   * Sets the colour of the next pieces, and takes away their rim.
   * @param {string} color
   * @param {number} alpha
   * @param {boolean} [opaque] In place of letting things show through, it fades into the field's colour.
   */
  fill(color, alpha, opaque = false) {
    const colors = this.#colors;
    const rgba = rgbaOf(color);
    const behind = opaque ? 1 - alpha * rgba[3] : 0;
    for (let i = 0; i < 4; i++) {
      colors[i] = rgba[i] * alpha + this.#field[i] * behind;
      colors[4 + i] = 0;
    }
  }

  /**
   * Gives the next pieces a rim that is one pixel wide.
   * @param {string} color
   * @param {number} alpha
   */
  rim(color, alpha) {
    const rgba = rgbaOf(color);
    for (let i = 0; i < 4; i++) this.#colors[4 + i] = rgba[i] * alpha;
  }

  /**
   * @param {number[]} numbers
   * @param {number} piece Where in them it starts.
   * @param {number} radius By which it is grown.
   */
  add(numbers, piece, radius) {
    const count = numbers[piece + LENGTH] - EDGES;
    const first = this.#edges.extend(count);
    const edges = this.#edges.floats;
    for (let i = 0; i < count; i++) edges[first + i] = numbers[piece + EDGES + i];

    const at = this.#records.extend(4 * RECORD_TEXELS);
    const record = this.#records.floats;
    const frame = this.#frame;
    const colors = this.#colors;
    for (let i = 0; i < 4; i++) {
      record[at + i] = frame[i];
      record[at + 4 + i] = numbers[piece + BOX + i];
      record[at + 12 + i] = colors[i];
      record[at + 16 + i] = colors[4 + i];
    }
    record[at + 8] = first / 4;
    record[at + 9] = count / 4;
    record[at + 10] = radius * this.#density;
    record[at + 11] = numbers[piece + FLAGS];
  }
}
