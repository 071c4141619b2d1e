import type { Heed } from "../../app/heed";
import { Refusal } from "../host/client";
import type { Terminal } from "../types";

export async function resume({ store, client }: Heed, { id }: Terminal): Promise<void> {
  store.show(id);
  await client.resume(id);
}

/** The terminals whose agent would start as it did before. */
export function sureOffers({ store }: Heed): Terminal[] {
  return store.resumable.value.filter((terminal) => !terminal.resumeDoubt);
}

/** Leaves out the agents whose line the user has to check, and shows the first of those. */
export async function resumeAll(heed: Heed): Promise<void> {
  const doubtful = heed.store.resumable.value.find((terminal) => terminal.resumeDoubt);
  if (doubtful) heed.store.show(doubtful.id);
  await Promise.all(sureOffers(heed).map(({ id }) => resumeIfSure(heed, id)));
}

async function resumeIfSure({ client }: Heed, id: string): Promise<void> {
  try {
    await client.resumeIfSure(id);
  } catch (error) {
    if (!(error instanceof Refusal && error.isUnknownRoute)) throw error;
    throw new Error(
      "The daemon is too old to resume all agents safely. Resume each in its tab, or restart the daemon.",
    );
  }
}

export async function rerun({ store, client }: Heed, { id }: Terminal): Promise<void> {
  store.show(id);
  await client.rerun(id);
}
