import type { HookState } from "../../model/types";

export const HOOK_STATUS_NAMES: Record<HookState, string> = {
  not_installed: "No hooks",
  installed: "Hooks installed",
  outdated: "Hooks outdated",
  needs_trust: "Hooks need your trust",
  error: "Error",
  agent_absent: "Not on this machine",
};

/** The labels of the fields that the daemon's messages about titles refer to. */
export const TITLE_LABELS = { titleUrl: "Endpoint", titleModel: "Model", titleKeyVariable: "Key variable" };

/** Rewords a message about titles, which names settings as config.toml does. */
export function withTitleLabels(message: string): string {
  return Object.entries(TITLE_LABELS).reduce((text, [name, label]) => text.replaceAll(name, `“${label}”`), message);
}

/** Rewords the daemon's refusal of a setting. Only its first word is that setting's name: the rest may quote the file. */
export function withLabel(message: string, name: string, label: string): string {
  return message.startsWith(`${name} `) ? `“${label}”${message.slice(name.length)}` : message;
}
