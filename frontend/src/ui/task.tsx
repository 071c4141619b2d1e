import { useSignal } from "@preact/signals";
import { messageOf } from "../model/host/client";

/** A request that a control makes, whose failure shows beside it. A repeat while it runs is dropped, unless they may overlap. */
export function useTask({ overlap = false } = {}) {
  const busy = useSignal(false);
  const error = useSignal("");
  return {
    busy: busy.value,
    failure: error.value && (
      <p class="error" role="alert">
        {error.value}
      </p>
    ),
    forget: (): void => {
      error.value = "";
    },
    async run(work: () => Promise<unknown>): Promise<void> {
      if (busy.peek() && !overlap) return;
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
