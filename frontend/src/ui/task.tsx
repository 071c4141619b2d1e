import { useSignal } from "@preact/signals";
import { messageOf } from "../daemon/client";

/** A request that a control makes, one at a time, whose failure shows beside that control. */
export function useTask() {
  const busy = useSignal(false);
  const error = useSignal("");
  return {
    busy: busy.value,
    failure: error.value && (
      <p class="error" role="alert">
        {error.value}
      </p>
    ),
    async run(work: () => Promise<unknown>): Promise<void> {
      if (busy.peek()) return;
      busy.value = true;
      error.value = "";
      try {
        await work();
      } catch (cause) {
        error.value = messageOf(cause);
      }
      busy.value = false;
    },
  };
}
