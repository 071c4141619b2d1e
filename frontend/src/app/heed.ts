import type { ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ViewPool } from "../features/terminal/pool";
import type { Client } from "../model/host/client";
import type { Connection } from "../model/host/connection";
import type { Gate } from "../model/input/gate";
import type { Keymap } from "../model/window/keymap";
import type { Overlays } from "../model/window/overlays";
import type { Store } from "../model/window/store";
import type { Bridge } from "../platform/bridge";

/** What every feature works with. start() builds the only one. */
export interface Heed {
  readonly store: Store;
  readonly client: Client;
  readonly connection: Connection;
  readonly views: ViewPool;
  readonly input: Gate;
  readonly overlays: Overlays;
  readonly keymap: ReadonlySignal<Keymap>;
  readonly bridge: Bridge;
  readonly version: string;
  readonly mac: boolean;
  readonly gpu: boolean;
}

export const HeedContext = createContext<Heed | undefined>(undefined);

export function useHeed(): Heed {
  const heed = useContext(HeedContext);
  if (!heed) throw new Error("useHeed needs a HeedContext");
  return heed;
}
