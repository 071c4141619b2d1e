import { signal } from "@preact/signals";
import type { Client } from "../../model/host/client";
import type * as api from "../../model/types";
import { nameFor } from "./names";

/** What the user has filled in for a new host. It outlives a failed try, to be corrected. */
export class NewHost {
  readonly destination = signal("");
  readonly via = signal("");
  readonly showsVia = signal(false);
  /** Until the user types one, the name follows the destination. */
  readonly typedName = signal<string | undefined>(undefined);
  private readonly configured = signal<string[]>([]);

  constructor(private readonly hosts: api.Host[]) {}

  get name(): string {
    const taken = this.hosts.map(({ name }) => name);
    return this.typedName.value ?? nameFor(this.destination.value, taken);
  }

  /** The names in ~/.ssh/config that are not hosts yet. */
  get offers(): string[] {
    return this.configured.value.filter((offer) => !this.hosts.some(({ destination }) => destination === offer));
  }

  /** Throws if something is left out. The daemon judges the rest. */
  get setup(): api.HostSetup {
    const via = this.via.value.trim();
    const destination = this.destination.value.trim();
    const name = this.name.trim();
    if (!via && !destination) throw new Error("Say which host to add, as you would to ssh.");
    if (!name) throw new Error("Give the host a name.");
    return via ? { action: "add", name, via } : { action: "add", name, destination };
  }

  /** Any destination can be typed, so a file that cannot be read only leaves the list empty. */
  async loadOffers(client: Client): Promise<void> {
    this.configured.value = await client.call<string[]>("GET", "ssh-hosts").catch(() => []);
  }
}
