import { useSignal } from "@preact/signals";
import { Folder as FolderIcon } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { splitFailure } from "../../model/link";
import type { Folder } from "../../model/types";
import { useHosts, useWindow } from "../../ui/context";
import { stepInList } from "../../ui/focus";
import { useTask } from "../../ui/task";
import { FolderWalk } from "./folderWalk";
import { useHasteGuard } from "./haste";
import { Options } from "./Options";

const ROWS = 8;
const HOME = "~/";

interface Props {
  title: string;
  hostName: string;
  choose(path: string): void;
}

/** Stands in for the desktop's own chooser, which knows only this machine's folders. */
export function FolderForm({ title, hostName, choose }: Props) {
  const hosts = useHosts();
  const { overlays } = useWindow();
  const input = useRef<HTMLInputElement>(null);
  const index = useSignal(-1);
  const task = useTask();
  const dropHaste = useHasteGuard(HOME);
  const walk = useMemo(() => {
    const list = (path: string, signal: AbortSignal) =>
      hosts.local.client.call<Folder>(
        "GET",
        `hosts/${hostName}/link/folders?path=${encodeURIComponent(path)}`,
        undefined,
        signal,
      );
    const walk = new FolderWalk(list, hosts.named(hostName)?.home);
    void walk.type(HOME);
    return walk;
  }, [hosts, hostName]);
  useLayoutEffect(() => {
    // After the rest of this render, in which the dialog may still be opening.
    queueMicrotask(() => {
      input.current?.focus();
      input.current?.setSelectionRange(HOME.length, HOME.length);
    });
    return () => walk.close();
  }, [walk]);

  const go = (move: Promise<void>) => {
    index.value = -1;
    task.forget();
    return move;
  };
  const submit = (event: Event) => {
    event.preventDefault();
    const opened = overlays.current.value;
    void task.run(async () => {
      const path = await walk.resolve();
      if (overlays.current.value !== opened) return;
      choose(path);
      overlays.close();
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { names, begun } = walk;
    index.value = stepInList(event, index.value, names.length) ?? index.value;
    const completes = event.key === "Tab" && !event.shiftKey;
    const name = names[index.value] ?? (completes && begun ? names[0] : undefined);
    if (name === undefined || !(completes || event.key === "Enter")) return;
    event.preventDefault();
    void go(walk.enter(name));
  };

  const { names, shown } = walk;
  return (
    <form onSubmit={submit} onKeyDownCapture={dropHaste}>
      <h2>{title}</h2>
      <input
        ref={input}
        role="combobox"
        aria-label="Folder"
        aria-expanded={names.length > 0}
        aria-controls="host-options"
        aria-activedescendant={index.value >= 0 ? `host-option-${index.value}` : undefined}
        spellcheck={false}
        readOnly={task.busy}
        value={walk.text.value}
        // A full path that is typed or pasted after the home's ~/ replaces it.
        onInput={({ currentTarget }) => go(walk.type(currentTarget.value.replace(/^~\/(?=[~/])/, "")))}
        onKeyDown={onKeyDown}
      />
      <Options
        key={walk.parent}
        label="Folders"
        names={names}
        index={index.value}
        rows={ROWS}
        icon={FolderIcon}
        choose={(name) => go(walk.enter(name))}
      >
        {shown
          ? splitFailure(shown.failure ?? "no folder here begins like that", hostName).cause
          : `Waiting for ${hostName}…`}
      </Options>
      {walk.isCutShort && <p class="dim">Not every folder is listed. You can type the name of any.</p>}
      {task.failure}
      <footer>
        <span class="keys">Tab completes a name</span>
        <button type="button" class="button" onClick={() => overlays.close()}>
          Cancel
        </button>
        <button type="submit" class="button primary" aria-disabled={task.busy}>
          {task.busy ? "Working…" : "Choose"}
        </button>
      </footer>
    </form>
  );
}
