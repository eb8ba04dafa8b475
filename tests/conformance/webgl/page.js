// Links each job of the element `jobs` as WebGL 2, draws those that have a run, and puts what came
// of each into the element `answers`. The types mirror src/opengl/job.rs, as far as they are used.
"use strict";

/**
 * @typedef {{stage: string, source: string}} Shader
 * @typedef {{usage: string | object, slot: number, name: string, resource: number}} Binding
 * @typedef {{count: number, attributes: number[]}} Vertices
 * @typedef {{Draw: {geometry: {Vertices: Vertices}}}} Work
 * @typedef {{resources: {contents: number[]}[], bindings: Binding[], work: Work}} Run
 * @typedef {{shaders: Shader[], run: Run | null}} Job
 * @typedef {{Ok: number[]} | {Err: string}} Answer
 */

const SIDE = 32;
const ATTRIBUTES = 8;

/** @type {(gl: WebGL2RenderingContext, shaders: Shader[]) => WebGLProgram} */
function link(gl, shaders) {
  const program = gl.createProgram();
  for (const { stage, source } of shaders) {
    const shader = gl.createShader(stage === "Vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) throw new Error("the context is lost");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) {
      throw new Error(`${stage}: ${gl.getShaderInfoLog(shader)}`);
    }
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`linking: ${gl.getProgramInfoLog(program)}`);
  }
  return program;
}

/** @type {(gl: WebGL2RenderingContext, bytes: Uint8Array | null) => WebGLTexture} */
function texture(gl, bytes) {
  const made = gl.createTexture();
  const texels = bytes && new Float32Array(bytes.buffer);
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, SIDE, SIDE, 0, gl.RGBA, gl.FLOAT, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return made;
}

/** @type {(gl: WebGL2RenderingContext, program: WebGLProgram, run: Run) => void} */
function bind(gl, program, { bindings, resources }) {
  for (const { usage, slot, name, resource } of bindings) {
    const bytes = new Uint8Array(resources[resource].contents);
    if (usage === "UniformBlock") {
      gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), slot);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, gl.createBuffer());
      gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.STATIC_DRAW);
    } else {
      gl.uniform1i(gl.getUniformLocation(program, name), slot);
      gl.activeTexture(gl.TEXTURE0 + slot);
      texture(gl, bytes);
    }
  }
}

/** @type {(gl: WebGL2RenderingContext, program: WebGLProgram, run: Run) => number[]} */
function draw(gl, program, run) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const target = texture(gl, null);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  gl.bindTexture(gl.TEXTURE_2D, null);
  gl.viewport(0, 0, SIDE, SIDE);
  gl.useProgram(program);
  bind(gl, program, run);

  const { count, attributes } = run.work.Draw.geometry.Vertices;
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(attributes), gl.STATIC_DRAW);
  for (let location = 0; location < ATTRIBUTES; location++) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, ATTRIBUTES * 16, location * 16);
  }
  gl.drawArrays(gl.TRIANGLES, 0, count);

  const picture = new Float32Array(SIDE * SIDE * 4);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.FLOAT, picture);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error ${error}`);
  return Array.from(new Uint8Array(picture.buffer));
}

/** @type {(gl: WebGL2RenderingContext | null, job: Job) => Answer} */
function answer(gl, { shaders, run }) {
  try {
    if (!gl) throw new Error("this browser has no WebGL 2");
    const program = link(gl, shaders);
    return { Ok: run ? draw(gl, program, run) : [] };
  } catch (error) {
    return { Err: String(error) };
  }
}

/** @type {(id: string) => HTMLElement} */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks ${id}`);
  return found;
}

const context = document.createElement("canvas").getContext("webgl2");
context?.getSupportedExtensions()?.forEach((name) => context.getExtension(name));
/** @type {Job[]} */
const jobs = JSON.parse(element("jobs").textContent ?? "");
element("answers").textContent = JSON.stringify(jobs.map((job) => answer(context, job)));
