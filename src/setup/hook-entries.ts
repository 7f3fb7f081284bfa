import type { Node } from "jsonc-parser";
import type { HookEntry } from "../clients/client.js";
import type { Addition } from "./addition.js";
import { holderOf, nodeAt, pruned, replaced, treeOf, withItem, withMember } from "./jsonc.js";

/** What makes a handler ours, however its owner has changed the rest of it. */
const OUR_COMMAND = /\bgit[- ]claim hook /;

export function hookEntries(entries: readonly HookEntry[], version?: number): Addition {
  return {
    addTo: (text) => entries.reduce(withEntry, version ? withMember(text, ["version"], version) : text),
    removeFrom: (text) => entries.reduce(withoutEntry, text),
  };
}

/** Where our handler for an event is: its place in the event's list, and within its group. */
export function positionOf(text: string, event: string): [number, number] | undefined {
  const found = find(text, event);
  const index = (node: Node): number => node.parent?.children?.indexOf(node) ?? 0;
  return found && [index(found.item), index(found.handler)];
}

function withEntry(text: string, entry: HookEntry): string {
  const { event, item } = entry;
  const found = find(text, event);
  if (!found) return withItem(text, ["hooks", event], item);
  const matcher = nodeAt(found.item, ["matcher"]);
  if (!matcher || !item.matcher || matcher.value === item.matcher) return text;
  // A new matcher must not change when the user's own handlers in that group run.
  const shared = found.handler !== found.item && found.handler.parent?.children?.length !== 1;
  return shared ? withEntry(pruned(text, found.handler), entry) : replaced(text, matcher, item.matcher);
}

function withoutEntry(text: string, entry: HookEntry): string {
  const found = find(text, entry.event);
  return found ? withoutEntry(pruned(text, found.handler), entry) : text;
}

/** An item of an event's list is a handler, or a group of handlers. */
function find(text: string, event: string): { item: Node; handler: Node } | undefined {
  const list = nodeAt(treeOf(text), ["hooks", event]);
  for (const item of (list?.type === "array" && list.children) || []) {
    const command = ourCommand(item);
    if (command) return { item, handler: holderOf(command).type === "object" ? holderOf(command) : command };
  }
  return undefined;
}

function ourCommand(node: Node): Node | undefined {
  if (node.type === "string") return OUR_COMMAND.test(node.value) ? node : undefined;
  return node.children?.map(ourCommand).find(Boolean);
}
