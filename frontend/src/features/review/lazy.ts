import { signal } from "@preact/signals";
import { messageOf } from "../../model/host/client";

/** A module that is loaded when it is first asked for. Reading `module` or `failure` subscribes to them. */
export function lazy<Module>(load: () => Promise<Module>): () => { module?: Module; failure?: string } {
  const state = signal<{ module?: Module; failure?: string }>({});
  let loading: Promise<unknown> | undefined;
  return () => {
    loading ??= load().then(
      (module) => (state.value = { module }),
      (cause: unknown) => (state.value = { failure: messageOf(cause) }),
    );
    return state.value;
  };
}
