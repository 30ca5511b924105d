// Shorthands for the parts of the protocol's generated types.
/** @import { Commands, ServerError, ServerEvent, Success } from "../protocol.js" */

/** @template {keyof Commands} Name @typedef {Commands[Name]["fields"]} Fields */
/** @template {keyof Commands} Name @typedef {Commands[Name]["reply"]} Reply */
/** @template {ServerEvent["event"]} Name @typedef {Extract<ServerEvent, { event: Name }>} EventNamed */

/** @typedef {Success | { ok: false, error: ServerError }} AnyReply */

export {};
