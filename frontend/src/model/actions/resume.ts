import { Refusal } from "../host/client";
import type { Host } from "../host/host";
import type { Terminal } from "../types";
import type { WindowState } from "../window/state";

/** Ties a refusal to its terminal's offer, so that the message goes once it no longer holds. */
async function takeOffer({ overlays }: WindowState, id: string, request: Promise<unknown>): Promise<void> {
  try {
    await request;
    overlays.withdrawFailure(id);
  } catch (error) {
    overlays.fail(error, id);
  }
}

export function resume({ client }: Host, win: WindowState, { id }: Terminal): Promise<void> {
  win.selection.show(id);
  return takeOffer(win, id, client.resume(id));
}

/** The terminals whose agent would start as it did before. */
export function sureOffers(host: Host): Terminal[] {
  return host.resumable.value.filter((terminal) => !terminal.resumeDoubt);
}

/** One key starts agents on one machine only: the active one if it has any to resume, or else this one. */
export function hostToResumeOn({ hosts, selection }: WindowState): Host | undefined {
  return [selection.host.value, hosts.local].find((host) => host.resumable.value.length > 0);
}

/** Leaves out the agents whose line the user has to check, and shows the first of those. */
export async function resumeAll(host: Host, win: WindowState): Promise<void> {
  const doubtful = host.resumable.value.find((terminal) => terminal.resumeDoubt);
  if (doubtful) win.selection.show(doubtful.id);
  await Promise.all(sureOffers(host).map(({ id }) => takeOffer(win, id, resumeIfSure(host, id))));
}

async function resumeIfSure({ client }: Host, id: string): Promise<void> {
  try {
    await client.resumeIfSure(id);
  } catch (error) {
    if (!(error instanceof Refusal && error.isDaemonOld)) throw error;
    throw new Error(
      "The daemon is too old to resume all agents safely. Resume each in its tab, or restart the daemon.",
    );
  }
}

export function rerun({ client }: Host, win: WindowState, { id }: Terminal): Promise<void> {
  win.selection.show(id);
  return takeOffer(win, id, client.rerun(id));
}
