// Says where the WebAssembly module is. Bundlers look for this very expression, and copy the file.
//
// The path is also a name that the package exports, which is why this file is not in orrery/. Vite's development server
// moves a package's JavaScript away from its other files, and then finds the module by that name.
export const moduleUrl = () => new URL("orrery/orrery.wasm", import.meta.url);
