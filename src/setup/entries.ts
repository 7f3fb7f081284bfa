import { getNodeValue, type Node } from "jsonc-parser";
import type { SettingsEntry } from "../clients/client.js";
import { nodeAt, treeOf, withItem, without } from "./jsonc.js";

/** What makes an item ours, however its owner has changed the rest of it. */
const OUR_COMMAND = /\bgit[- ]claim hook /;

export function hasEntry(text: string, { path }: SettingsEntry): boolean {
  return ourCommand(nodeAt(treeOf(text), path)) !== undefined;
}

export function withEntries(text: string, entries: readonly SettingsEntry[]): string {
  const missing = entries.filter((entry) => !hasEntry(text, entry));
  return missing.reduce((sofar, { path, item }) => withItem(sofar, path, item), text);
}

/** Removes our handlers, and the groups, lists and objects that held nothing else. */
export function withoutEntries(text: string, entries: readonly SettingsEntry[]): string {
  const tree = treeOf(text);
  const [command] = entries.flatMap(({ path }) => ourCommand(nodeAt(tree, path)) ?? []);
  if (!command) return text;
  const handler = holderOf(command);
  let spent = handler.type === "object" ? handler : command;
  while (isAlone(text, spent)) spent = holderOf(spent);
  return withoutEntries(without(text, spent), entries);
}

export function settingIn(text: string, key: string): unknown {
  const node = nodeAt(treeOf(text), [key]);
  return node && getNodeValue(node);
}

function ourCommand(node: Node | undefined): Node | undefined {
  if (node?.type === "string") return OUR_COMMAND.test(node.value) ? node : undefined;
  return node?.children?.map(ourCommand).find(Boolean);
}

function holderOf(node: Node): Node {
  return (node.parent?.type === "property" ? node.parent.parent : node.parent) ?? node;
}

/** Whether what holds the node has no other use. A group's matcher is none, and a comment is one. */
function isAlone(text: string, node: Node): boolean {
  const holder = holderOf(node);
  const isGroup = holder.type === "object" && holder.parent?.type === "array";
  const source = text.slice(holder.offset, holder.offset + holder.length);
  const commented = source.replace(/"(\\.|[^"\\])*"/g, "").includes("/");
  return holder.parent !== undefined && (isGroup || (holder.children?.length === 1 && !commented));
}
