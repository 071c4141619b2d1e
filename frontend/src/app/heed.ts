import type { ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Keymap } from "../commands/keymap";
import type { Client } from "../daemon/client";
import type { Connection } from "../daemon/connection";
import type { Gate } from "../input/gate";
import type { Store } from "../state/store";
import type { ViewPool } from "../terminal/pool";
import type { Overlays } from "../ui/overlays";
import type { Bridge } from "./bridge";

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
