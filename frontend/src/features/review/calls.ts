import type { Client } from "../../model/host/client";
import type { Diff, DiffFile, FileVersions, Reviewed } from "../../model/types";
import type { ReviewSubject } from "../../model/window/review";

/** Gives nothing while the diff is still the known one. */
export function getDiff(
  client: Client,
  { terminalId, since, turn }: ReviewSubject,
  known: string | undefined,
  signal: AbortSignal,
): Promise<Diff | undefined> {
  const query = new URLSearchParams({ since, ...(turn && { turn }), ...(known && { known }) });
  return client.call("GET", `terminals/${terminalId}/diff?${query}`, undefined, signal);
}

export function getPatches(client: Client, diffId: string, start: number, count: number): Promise<DiffFile[]> {
  return client.call("GET", `diffs/${diffId}/files?start=${start}&count=${count}`);
}

export function getVersions(client: Client, diffId: string, index: number): Promise<FileVersions> {
  return client.call("GET", `diffs/${diffId}/files/${index}`);
}

export function setViewed(client: Client, terminalId: string, diffId: string, index: number, viewed: boolean) {
  return client.call(viewed ? "PUT" : "DELETE", `terminals/${terminalId}/viewed/${diffId}/${index}`);
}

export function markReviewed(client: Client, terminalId: string, diffId: string): Promise<void> {
  return client.call("POST", `terminals/${terminalId}/reviewed`, { diffId } satisfies Reviewed);
}
