// Says where the WebAssembly module's parts are. Bundlers look for these very expressions, and copy the files.
//
// Each path is also a name that the package exports, which is why this file is not in orrery/. Vite's development
// server moves a package's JavaScript away from its other files, and then finds a part by that name.
export const moduleUrl = () => new URL("orrery/orrery.wasm", import.meta.url);
export const restUrl = () => new URL("orrery/orrery-rest.wasm", import.meta.url);
export const rulesUrl = () => new URL("orrery/orrery-rules.wasm", import.meta.url);
