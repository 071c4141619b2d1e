// Events are checked by the local daemon. A host's answers pass through it as they are, and may be anything.
import { onHost } from "../describe";
import type { HookFolder, HookStatus, InstallStatus } from "../types";

/** Whether a value is an object with text in each of these fields. */
export function hasTexts<Item>(value: unknown, ...fields: (keyof Item & string)[]): value is Item {
  if (typeof value !== "object" || value === null) return false;
  return fields.every((field) => typeof Reflect.get(value, field) === "string");
}

export function isTime(text: string): boolean {
  return !Number.isNaN(Date.parse(text));
}

export function isListOf<Item>(value: unknown, isItem: (item: unknown) => item is Item): value is Item[] {
  return Array.isArray(value) && value.every(isItem);
}

function isHookFolder(value: unknown): value is HookFolder {
  return hasTexts<HookFolder>(value, "folder") && hasTexts<InstallStatus>(value.hooks, "status");
}

export function isHookStatus(value: unknown): value is HookStatus {
  return hasTexts<HookStatus>(value, "agent", "name", "status") && isListOf(value.further ?? [], isHookFolder);
}

/** For an answer that is shown among those of other hosts. */
export function checkedList<Item>(answer: unknown, isItem: (item: unknown) => item is Item, host: string): Item[] {
  if (isListOf(answer, isItem)) return answer;
  throw new Error(onHost(host, "The daemon gave an answer that Heed cannot read."));
}
