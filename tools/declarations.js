// Reads the TypeScript types that types.js makes, for their translations into Lua and Python.
import ts from "typescript";

/** @typedef {ts.PropertySignature & { type: ts.TypeNode }} Member */

export const nameOf = (/** @type {Member} */ member) => member.name.getText();

/** @param {ts.Node} node */
export function docOf(node) {
  const docs = ts.getJSDocCommentsAndTags(node).map(({ comment }) => ts.getTextOfJSDocComment(comment));
  return docs.join(" ").replace(/\s+/g, " ");
}

/** The types of one TypeScript file. */
export class Declarations {
  /** @type {Map<string, ts.Node>} */
  #declared = new Map();

  /** @param {string} source */
  constructor(source) {
    for (const each of ts.createSourceFile("types.ts", source, ts.ScriptTarget.Latest, true).statements) {
      if (ts.isInterfaceDeclaration(each)) this.#declared.set(each.name.text, each);
      if (ts.isTypeAliasDeclaration(each)) this.#declared.set(each.name.text, each.type);
    }
  }

  /** @param {string} name */
  declares(name) {
    return this.#declared.has(name);
  }

  /** @param {string} name */
  declaration(name) {
    const node = this.#declared.get(name);
    if (!node) throw new Error(`the type ${name} is not declared`);
    return node;
  }

  /** @param {ts.Node} node An object type. @returns {Member[]} */
  membersOf(node) {
    if (ts.isIntersectionTypeNode(node)) return node.types.flatMap((part) => this.membersOf(part));
    if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node))
      return /** @type {Member[]} */ (node.members.filter(ts.isPropertySignature));
    if (!ts.isTypeReferenceNode(node)) throw new Error(`${node.getText()} is no object type`);
    if (node.typeName.getText() !== "Omit") return this.membersOf(this.declaration(node.typeName.getText()));
    const [whole, omitted] = node.typeArguments ?? [];
    return this.membersOf(whole).filter((member) => !omitted.getText().includes(`"${nameOf(member)}"`));
  }
}
