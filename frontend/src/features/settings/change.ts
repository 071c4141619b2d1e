import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../../model/host/client";
import type { Settings } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { useTask } from "../../ui/task";
import { withLabel } from "./labels";

/** A task that changes a setting. Its failure goes when that setting changes after all, or config.toml is mended. */
export function useChange(value: unknown) {
  const host = useHost();
  const task = useTask({ overlap: true });
  const fileIsSound = !host.problems.value.some(({ id }) => id === "config");
  useLayoutEffect(task.forget, [JSON.stringify(value)]);
  useLayoutEffect(() => {
    if (fileIsSound) task.forget();
  }, [fileIsSound]);
  return { ...task, fileIsSound };
}

/** A setting's value, a way to save it, and the daemon's reason if it refused. */
export function useSetting<Name extends keyof Settings>(name: Name, label: string) {
  const host = useHost();
  const { overlays } = useWindow();
  const value = host.settings[name];
  const task = useChange(value);
  const inView = useRef(true);
  useLayoutEffect(
    () => () => {
      inView.current = false;
    },
    [],
  );
  const save = (next: unknown) =>
    host.client.changeSettings({ [name]: next }).catch((cause: unknown) => {
      const refusal = new Error(withLabel(messageOf(cause), name, label));
      // Leaving the page saves a field, which is gone by the time that the answer comes.
      if (!inView.current) overlays.fail(refusal);
      throw refusal;
    });
  return { ...task, value, save: (next: unknown) => task.run(() => save(next)) };
}
