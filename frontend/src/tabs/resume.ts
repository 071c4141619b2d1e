import type { Heed } from "../app/heed";
import type { Terminal } from "../daemon/types";

export async function resume({ store, client }: Heed, { id }: Terminal): Promise<void> {
  store.show(id);
  await client.resume(id);
}

export async function resumeAll({ store, client }: Heed): Promise<void> {
  await Promise.all(store.resumable.value.map(({ id }) => client.resume(id)));
}

export async function rerun({ store, client }: Heed, { id }: Terminal): Promise<void> {
  store.show(id);
  await client.rerun(id);
}
