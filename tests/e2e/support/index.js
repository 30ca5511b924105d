// What end-to-end tests are made of. They run the program named by $ORRERY, or else build/orrery.
export * from "./checks.js";
export * from "./client.js";
export * from "./logs.js";
export * from "./metrics.js";
export * from "./program.js";
export * from "./random.js";
export * from "./raw.js";
export * from "./relay.js";
export * from "./rules.js";
export * from "./stars.js";
export * from "./wait.js";
