// The public surface of the SDK. The server also serves this file, as /orrery.js.
export { OrreryError } from "./orrery/errors.js";
export { createStage } from "./orrery/stage.js";
export { connect } from "./orrery/world.js";

/** @typedef {import("./protocol.js").Body} Body */
/** @typedef {import("./protocol.js").Command} Command */
/** @typedef {import("./protocol.js").Commands} Commands */
/** @typedef {import("./protocol.js").Link} Link */
/** @typedef {import("./protocol.js").ServerEvent} ServerEvent */
/** @typedef {import("./protocol.js").Settings} Settings */
/** @typedef {import("./protocol.js").Shape} Shape */
/** @typedef {import("./protocol.js").Vec2} Vec2 */
/** @typedef {import("./orrery/grab.js").Grab} Grab */
/** @typedef {import("./orrery/playback.js").Frame} Frame */
/** @typedef {import("./orrery/poses.js").Pose} Pose */
/** @typedef {import("./orrery/stage.js").Item} Item */
/** @typedef {import("./orrery/stage.js").ItemGrab} ItemGrab */
/** @typedef {import("./orrery/stage.js").Stage} Stage */
/** @typedef {import("./orrery/world.js").PredictionStatus} PredictionStatus */
/** @typedef {import("./orrery/world.js").World} World */
