// Shorthands for the parts of the protocol's generated types.
/** @import { Commands, ServerError, ServerEvent, Success } from "../protocol.js" */

/** @template {keyof Commands} Name @typedef {Commands[Name]["fields"]} Fields */
/** @template {keyof Commands} Name @typedef {Commands[Name]["reply"]} Reply */
/** @template {ServerEvent["event"]} Name @typedef {Extract<ServerEvent, { event: Name }>} EventNamed */

/** @typedef {Success | { ok: false, error: ServerError }} AnyReply */

/**
 * An instance of a global class, or `never` in a project that lacks it, as one for Node lacks the DOM's.
 * @template {string} Name
 * @typedef {typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : never} Global
 */

/** @typedef {string | Global<"URL">} Address */

/**
 * The commands whose reply depends on how they are asked: for two ways, the fields, and what the reply then surely has.
 * @typedef {{
 *   add: [Form<{ bodies?: undefined }, "body">, Form<{ bodies: {} }, "bodies">],
 *   link: [Form<{ links?: undefined }, "link">, Form<{ links: {} }, "links">],
 *   get: [Form<{ body: {} }, "body">, Form<{ link: {} }, "link">],
 *   step: [Form<{ observe: true | readonly unknown[] }, "bodies">, Form<{ observe?: undefined }, never>],
 *   raycast: [Form<{ all: true }, "hits">, Form<{ all?: undefined }, never>],
 *   batch: [Form<{ at_tick?: undefined }, "results">, Form<{ at_tick: number }, never>],
 *   configure: [Form<{ at_tick?: undefined }, "settings">, Form<{ at_tick: number }, never>],
 * }} Forms
 */

/** @template Given @template {string} Member @typedef {{ given: Given, member: Member }} Form */

/**
 * @template {keyof Forms} Name
 * @template {0 | 1} Index
 * @typedef {Fields<Name> & Forms[Name][Index]["given"]} FormFields
 */

/**
 * @template {keyof Forms} Name
 * @template {0 | 1} Index
 * @typedef {Reply<Name> & Required<Pick<Reply<Name>, Forms[Name][Index]["member"] & keyof Reply<Name>>>} FormReply
 */

/**
 * @template Given
 * @template Result
 * @typedef {(...fields: {} extends Given ? [Given?] : [Given]) => Promise<Result>} Call
 */

/**
 * A command as a function of its fields. Overloads, unlike a generic parameter, still let a misspelt field be caught.
 * @template {keyof Commands} Name
 * @typedef {(Name extends keyof Forms
 *   ? Call<FormFields<Name, 0>, FormReply<Name, 0>> & Call<FormFields<Name, 1>, FormReply<Name, 1>>
 *   : unknown) & Call<Fields<Name>, Reply<Name>>} Method
 */

export {};
