import { Refusal } from "../host/client";
import type { Host } from "../host/host";
import type { Terminal } from "../types";
import type { WindowState } from "../window/state";

export async function resume({ client }: Host, { selection }: WindowState, { id }: Terminal): Promise<void> {
  selection.show(id);
  await client.resume(id);
}

/** The terminals whose agent would start as it did before. */
export function sureOffers(host: Host): Terminal[] {
  return host.resumable.value.filter((terminal) => !terminal.resumeDoubt);
}

/** Leaves out the agents whose line the user has to check, and shows the first of those. */
export async function resumeAll(host: Host, { selection }: WindowState): Promise<void> {
  const doubtful = host.resumable.value.find((terminal) => terminal.resumeDoubt);
  if (doubtful) selection.show(doubtful.id);
  await Promise.all(sureOffers(host).map(({ id }) => resumeIfSure(host, id)));
}

async function resumeIfSure({ client }: Host, id: string): Promise<void> {
  try {
    await client.resumeIfSure(id);
  } catch (error) {
    if (!(error instanceof Refusal && error.isUnknownRoute)) throw error;
    throw new Error(
      "The daemon is too old to resume all agents safely. Resume each in its tab, or restart the daemon.",
    );
  }
}

export async function rerun({ client }: Host, { selection }: WindowState, { id }: Terminal): Promise<void> {
  selection.show(id);
  await client.rerun(id);
}
