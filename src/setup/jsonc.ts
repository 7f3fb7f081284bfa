import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

// jsonc-parser finds the places. Its own edits would reformat the lines around them and drop comments.

/** The tree of JSON with comments; undefined when it holds no value. Throws a SyntaxError. */
export function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, options);
  const [error] = errors;
  if (!error) return tree;
  const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new SyntaxError(`line ${text.slice(0, error.offset).split("\n").length}: ${problem.toLowerCase()}`);
}

/** Of repeated keys the last counts, as it does for the clients. */
export function nodeAt(tree: Node | undefined, path: readonly string[]): Node | undefined {
  const member = (node: Node | undefined, key: string): Node | undefined =>
    node?.children?.findLast(({ type, children }) => type === "property" && children?.[0]?.value === key)
      ?.children?.[1];
  return path.reduce(member, tree);
}

/** Adds an item to the list at `path`, and makes the objects that lead there. Throws a SyntaxError. */
export function withItem(text: string, path: readonly string[], item: unknown): string {
  const tree = treeOf(text);
  if (!tree) return withItem(`${text}${/[^\uFEFF\n]$/.test(text) ? "\n" : ""}{}${eolOf(text)}`, path, item);
  for (let depth = 0, node = tree; ; depth++) {
    const key = path[depth];
    if (node.type !== (key === undefined ? "array" : "object")) {
      const name = path.slice(0, depth).join(".") || "its top level";
      throw new SyntaxError(`${name} is not ${key === undefined ? "a list" : "an object"}`);
    }
    if (key === undefined) return appended(text, node, depth, "", item);
    const next = nodeAt(node, [key]);
    if (!next) {
      const value = path.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [item]);
      return appended(text, node, depth, `${JSON.stringify(key)}: `, value);
    }
    node = next;
  }
}

/** Removes a value with its key and one comma. The comments around it stay. */
export function without(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const cut = (part: string, start: number): string =>
    comma === undefined || comma < start
      ? part
      : part.slice(0, comma - start) + part.slice(comma - start + 1);
  const before = cut(text.slice(0, node.offset), 0);
  const after = cut(text.slice(endOf(node)), endOf(node));
  // The line break before it may be what ends a comment.
  return (/^\r?\n/.test(after) ? before.trimEnd() : before) + after;
}

function appended(text: string, parent: Node, depth: number, label: string, value: unknown): string {
  const eol = eolOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lines = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll(
    "\n",
    eol + step.repeat(depth + 1),
  );
  const last = parent.children?.at(-1);
  const end = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const closing = last || text.slice(end, endOf(parent)).includes("\n") ? "" : eol + step.repeat(depth);
  if (last && commaAfter(text, last) === undefined) {
    return `${text.slice(0, endOf(last))},${text.slice(endOf(last), end)}${lines}${text.slice(end)}`;
  }
  return text.slice(0, end) + lines + (last ? "," : closing) + text.slice(end);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function eolOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
