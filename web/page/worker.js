// Runs the WebAssembly module. The first message is the module, and each later one is a request.

/** @typedef {{memory: WebAssembly.Memory, buffer(length: number): number, answer(): number}} Library */

/** @type {Library} */
let library;

onmessage = (/** @type {MessageEvent<unknown>} */ { data }) => {
  if (data instanceof WebAssembly.Module) {
    library = /** @type {Library} */ (new WebAssembly.Instance(data).exports);
    return;
  }
  // The address comes first, because making room can move the memory.
  const view = (/** @type {number} */ length) => {
    const address = library.buffer(length) >>> 0;
    return new Uint8Array(library.memory.buffer, address, length);
  };
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  const request = new TextEncoder().encode(JSON.stringify(data, wellFormed));
  view(request.length).set(request);
  postMessage(JSON.parse(new TextDecoder().decode(view(library.answer()))));
};
