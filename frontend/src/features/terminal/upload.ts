import { count } from "../../model/describe";
import type { Host } from "../../model/host/host";
import type * as api from "../../model/types";
import { RUN_MS } from "../../model/window/input/gate";
import type { WindowState } from "../../model/window/state";
import type { Upload } from "../../model/window/uploads";
import type { ViewHandle } from "./handle";
import { whyNotMeant } from "./meant";
import { paste } from "./paste";
import { quotePaths } from "./text";

function describe({ paths = [] }: api.Upload): string {
  if (paths.length > 1) return count(paths.length, "file");
  return paths[0]?.split("/").at(-1) ?? "the picture";
}

/** Gives the paths on the host, or nothing if the upload was ended first. */
function send({ hosts }: WindowState, host: Host, request: api.Upload, upload: Upload): Promise<string[] | undefined> {
  return new Promise((resolve, reject) => {
    const socket = hosts.local.client.socket(`hosts/${encodeURIComponent(host.name)}/upload`);
    socket.onopen = () => socket.send(JSON.stringify(request));
    socket.onclose = () => reject(new Error(`The daemon went away while ${upload.what} was copied to ${host.name}.`));
    socket.onmessage = ({ data }) => {
      const step: api.UploadStep = JSON.parse(data);
      if (step.error) reject(new Error(step.error));
      else if (step.paths) resolve(step.paths);
      else upload.progress.value = step;
    };
    upload.ended.signal.addEventListener("abort", () => {
      resolve(undefined);
      socket.close();
    });
  });
}

/** A path must not land in the middle of a word. */
async function pauseInTyping({ gate }: WindowState, id: string, since: number): Promise<void> {
  const lastAt = () => gate.typing.get(id)?.lastAt ?? 0;
  while (lastAt() !== since && Date.now() - lastAt() < RUN_MS) {
    await new Promise((resolve) => setTimeout(resolve, RUN_MS / 4));
  }
}

/** Whether what Heed types now goes straight to the view's program, before the user's eyes. */
function takesKeys({ gate, overlays }: WindowState, host: Host, view: ViewHandle): boolean {
  const isInTheWay = overlays.current.peek() || gate.holds.of(view.id) || gate.ahead.keep("") || view.replaying;
  return host.isConnected && !isInTheWay && view.element.contains(document.activeElement);
}

/** Copies files to a terminal's host and types their paths there. If that is no longer what was meant, it offers them. */
export async function copyToHost(win: WindowState, host: Host, view: ViewHandle, request: api.Upload): Promise<void> {
  const { gate, uploads } = win;
  const { id } = view;
  const first = host.terminal(id);
  if (!first) return;
  const { commandedAt = 0, lastAt = 0 } = gate.typing.get(id) ?? {};
  const upload = uploads.begin(id, describe(request));
  let changed: string | undefined;
  const stopWatching = host.terminals.subscribe((terminals) => {
    const now = terminals.get(id);
    if (now) changed ??= whyNotMeant(first, now);
    else uploads.end(upload);
  });
  upload.ended.signal.addEventListener("abort", stopWatching);

  const paths = await send(win, host, request, upload).catch((error) => {
    uploads.end(upload);
    throw error;
  });
  if (!paths) return;
  const { total } = upload.progress.peek();
  upload.progress.value = { done: total, total };
  await pauseInTyping(win, id, lastAt);
  if (upload.ended.signal.aborted) return;

  const typing = gate.typing.get(id);
  if ((typing?.commandedAt ?? 0) !== commandedAt) changed ??= "you went on before it arrived";
  if (!takesKeys(win, host, view)) changed ??= "the keyboard was elsewhere";
  const text = quotePaths(paths);
  if (changed) {
    upload.offer.value = { text, reason: changed };
    return;
  }
  uploads.end(upload);
  const hasTyped = (typing?.lastAt ?? 0) !== lastAt;
  await paste(win.overlays, view, hasTyped ? ` ${text}` : text);
}
