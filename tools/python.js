// Makes the Python package's types.py and _commands.py. They are the TypeScript types, translated.
import assert from "node:assert/strict";

import ts from "typescript";

import { Declarations, docOf, nameOf } from "./declarations.js";
import { types } from "./types.js";

/** @import { Member } from "./declarations.js" */
/** @import { Command, Field, Table } from "./table.js" */

const WIDTH = 120;
const NOTICE = "# Made by scripts/generate from the server's command table. Do not edit.";

const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
  lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** TypeScript has one type of number. These are real, as are the table's of the type "number"; all others are whole. */
const REAL_IN_REPLIES = ["time", "kinetic", "potential", "angular_momentum", "tick_cost", "fraction", "input"];

/** Only a client that predicts has this event, and it makes it itself. */
const NOT_FROM_SERVER = "withdrawn";

const PLAIN_TYPES = {
  string: "str",
  boolean: "bool",
  unknown: "Any",
  any: "Any",
  null: "None",
  true: "Literal[True]",
  false: "Literal[False]",
};
const IN_PRELUDE = ["Vec2", "Vec2Input", "PartialVec2", "Ref", "Command"];

const TYPES_PRELUDE = `${NOTICE}
"""The types of the commands' fields, of their replies and of events. At run time all are plain dicts and lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

# A vector in a reply or an event, as [x, y].
Vec2 = list[float]

# A vector in any of the forms that a command takes.
Vec2Input = Sequence[float] | Mapping[str, float] | NDArray[Any]

# A vector that may leave one axis as it is.
PartialVec2 = Sequence[float | None] | Mapping[str, float | None] | NDArray[Any]

# An id, or a name.
Ref = int | str

# A whole command, with its name in "cmd".
Command = Mapping[str, Any]`;

const COMMANDS_PRELUDE = `${NOTICE}
# mypy: disable-error-code="empty-body"
"""The commands, as methods. The decorator gives each its body."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from . import types
from ._sender import Sender, command


class Commands(Sender):
    """A field that is None is not given."""`;

const capitalised = (/** @type {string} */ name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
const parameterOf = (/** @type {Member} */ member) => nameOf(member) + (KEYWORDS.has(nameOf(member)) ? "_" : "");

/** Breaks a text at its spaces. @param {string} text @param {string} first The first line's indent. */
function wrapped(text, first, rest = first) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length > 0 && lines.at(-1).length + word.length < WIDTH) lines.push(`${lines.pop()} ${word}`);
    else lines.push((lines.length > 0 ? rest : first) + word);
  }
  return lines.join("\n");
}

/** Gives a member's or a parameter's line, or several if a list of words makes it too long for one. */
function annotated(/** @type {string} */ indent, /** @type {string} */ name, /** @type {string} */ type, end = "") {
  const line = `${indent}${name}: ${type}${end}`;
  if (line.length <= WIDTH) return line;
  return line.replace(/(?<=Literal\[)"[^\]]*/, (words) => `\n${wrapped(words, `${indent}    `)}\n${indent}`);
}

/** @param {string} indent @param {string[]} paragraphs Each is indented already. */
function docstring(indent, paragraphs) {
  const text = paragraphs.join("\n\n").replaceAll("\\", "\\\\").trimStart();
  const isShort = !text.includes("\n") && !text.endsWith('"') && indent.length + text.length + 6 <= WIDTH;
  return `${indent}"""${text}${isShort ? "" : `\n${indent}`}"""`;
}

/** @param {string} heading @param {Member[]} members @param {string} indent @returns {string[]} */
function section(heading, members, indent, label = nameOf) {
  const lines = members
    .filter((member) => docOf(member))
    .map((member) => wrapped(`${label(member)}: ${docOf(member)}`, `${indent}    `, `${indent}        `));
  return lines.length > 0 ? [`${indent}${heading}:\n${lines.join("\n")}`] : [];
}

/** @param {Table} table @returns {Set<string>} */
function realNames({ commands, body, shape, link, settings }) {
  /** @type {(fields?: Field[]) => Field[]} */
  const within = (fields = []) => fields.flatMap((field) => [field, ...within(field.fields)]);
  const all = [...commands.map(({ fields }) => fields), body, shape, link, settings].flatMap((each) => within(each));
  const real = new Set([...REAL_IN_REPLIES, ...all.filter(({ type }) => type === "number").map(({ name }) => name)]);
  for (const { name, type } of all) assert.ok(type !== "integer" || !real.has(name), `${name} is both real and whole`);
  return real;
}

/** Turns object types into TypedDicts, as they are asked for. */
class Translator extends Declarations {
  /** @type {Map<string, string>} The text of each class, by its name. */
  classes = new Map();
  #real;

  /** @param {Table} table */
  constructor(table) {
    super(types(table));
    this.#real = realNames(table);
  }

  /**
   * Python 3.10 can say that some keys may be missing only by a base class.
   * @param {string} name
   * @param {Member[]} members
   * @param {{ doc?: string, more?: string[] }} [options] `more` has further keys, as they are written.
   */
  classOf(name, members, { doc = "", more = [] } = {}) {
    if (this.classes.has(name)) return name;
    this.classes.set(name, "");
    const linesOf = (/** @type {boolean} */ optional) =>
      members
        .filter((member) => Boolean(member.questionToken) === optional)
        .map((member) => annotated("    ", nameOf(member), this.typeOfMember(member, name)));
    const [required, optional] = [[...more.map((line) => `    ${line}`), ...linesOf(false)], linesOf(true)];
    const paragraphs = [...(doc ? [wrapped(doc, "       ", "    ")] : []), ...section("Keys", members, "    ")];
    const docs = paragraphs.length > 0 ? [`${docstring("    ", paragraphs)}\n`] : [];
    const block = (/** @type {string} */ head, /** @type {string[]} */ lines) => `class ${head}:\n${lines.join("\n")}`;
    const blocks =
      required.length === 0
        ? [block(`${name}(TypedDict, total=False)`, [...docs, ...optional])]
        : optional.length === 0
          ? [block(`${name}(TypedDict)`, [...docs, ...required])]
          : [block(`_${name}(TypedDict, total=False)`, optional), block(`${name}(_${name})`, [...docs, ...required])];
    this.classes.set(name, blocks.join("\n\n\n"));
    return name;
  }

  /** @param {Member} member @param {string} owner @param {string} [module] What a name from types.py begins with. */
  typeOfMember(member, owner, module = "") {
    const number = this.#real.has(nameOf(member)) ? "float" : "int";
    return this.#typeOf(member.type, { name: owner + capitalised(nameOf(member)), number, module });
  }

  /**
   * @param {ts.Node} node
   * @param {{ name: string, number: string, module: string }} place `name` is for its class, if it needs one.
   * @returns {string}
   */
  #typeOf(node, place) {
    const inner = (/** @type {ts.Node} */ part) => this.#typeOf(part, place);
    if (ts.isUnionTypeNode(node)) return node.types.map(inner).join(" | ").replaceAll('"] | Literal["', '", "');
    if (ts.isParenthesizedTypeNode(node)) return inner(node.type);
    if (ts.isTypeOperatorNode(node)) return inner(node.type).replace(/^list/, "Sequence");
    if (ts.isArrayTypeNode(node)) return `list[${inner(node.elementType)}]`;
    if (ts.isTupleTypeNode(node)) return `list[${inner(node.elements[0])}]`;
    const text = node.getText();
    if (text === "number") return place.number;
    if (Object.hasOwn(PLAIN_TYPES, text)) return PLAIN_TYPES[text];
    if (ts.isLiteralTypeNode(node)) return `Literal[${text}]`;
    if (IN_PRELUDE.includes(text)) return place.module + text;
    if (text.startsWith("Record<")) return `dict[str, ${inner(node.typeArguments[1])}]`;
    if (!this.declares(text)) return place.module + this.classOf(place.name, this.membersOf(node));
    const declared = this.declaration(text);
    if (!ts.isInterfaceDeclaration(declared)) return inner(declared);
    return place.module + this.classOf(text, this.membersOf(declared), { doc: docOf(declared) });
  }
}

/** @param {Translator} translator @param {Command} command */
function methodText(translator, { name, summary, reply }) {
  const declared = translator.membersOf(translator.declaration("Commands")).find((each) => nameOf(each) === name);
  const [fields, answer] = translator.membersOf(declared.type).map(({ type }) => translator.membersOf(type));
  const isShared = (/** @type {Member} */ field) => field.parent === translator.declaration("SharedFields");
  const ordered = [...fields.filter((field) => !isShared(field)), ...fields.filter(isShared)];
  const indent = " ".repeat(8);
  const parameters = ordered.map((field) => {
    const type = translator.typeOfMember(field, capitalised(name), "types.");
    const mayBeNone = field.questionToken && type !== "Any";
    return annotated(
      indent,
      parameterOf(field),
      mayBeNone ? `${type} | None` : type,
      field.questionToken ? " = None," : ",",
    );
  });
  const result = translator.classOf(`${capitalised(name)}Reply`, answer, { doc: `The reply to \`${name}\`.` });
  const paragraphs = [
    wrapped(summary, `${indent}   `, indent),
    ...section("Args", ordered, indent, parameterOf),
    ...(reply ? [`${indent}Returns:\n${wrapped(`${reply}.`, `${indent}    `)}`] : []),
  ];
  return [
    `    @command\n    def ${name}(\n${indent}self,\n${indent}*,`,
    ...parameters,
    `    ) -> types.${result}:`,
    docstring(indent, paragraphs),
  ].join("\n");
}

/** @param {Translator} translator @returns {string} The union of all events. */
function eventsText(translator) {
  const names = translator
    .membersOf(translator.declaration("Events"))
    .filter((event) => nameOf(event) !== NOT_FROM_SERVER)
    .map((event) => {
      const members = event.type.kind === ts.SyntaxKind.UnknownKeyword ? [] : translator.membersOf(event.type);
      const more = [`event: Literal["${nameOf(event)}"]`, "world: str", "tick: int"];
      return translator.classOf(`${capitalised(nameOf(event))}Event`, members, { more });
    });
  const closing = translator.classOf("ClosingEvent", [], { more: ['event: Literal["closing"]', "error: ServerError"] });
  return `# Any event. A test of its "event" narrows it to one kind.\nEvent = (\n    ${[...names, closing].join("\n    | ")}\n)`;
}

/** @param {Table} table @returns {{ types: string, commands: string }} */
export function python(table) {
  const translator = new Translator(table);
  const methods = table.commands.map((command) => methodText(translator, command));
  const events = eventsText(translator);
  return {
    types: `${[TYPES_PRELUDE, ...translator.classes.values(), events].join("\n\n\n")}\n`,
    commands: `${[COMMANDS_PRELUDE, ...methods].join("\n\n")}\n`,
  };
}
