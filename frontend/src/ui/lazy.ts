import { signal } from "@preact/signals";
import { messageOf } from "../model/host/client";

/** A module that is loaded when it is first asked for. A component that asks is drawn again once it is there. */
export function lazy<Module>(load: () => Promise<Module>): () => { module?: Module; failure?: string } {
  const state = signal<{ module?: Module; failure?: string }>({});
  let hasBegun = false;
  return () => {
    if (!hasBegun) {
      hasBegun = true;
      load().then(
        (module) => (state.value = { module }),
        (cause: unknown) => (state.value = { failure: messageOf(cause) }),
      );
    }
    return state.value;
  };
}
