import { BellOff, type LucideIcon, Mail, Moon } from "lucide-preact";
import type { Terminal } from "../daemon/types";
import { count } from "./describe";

export function Badge({ icon: Icon, name, amount }: { icon: LucideIcon; name: string; amount?: number }) {
  return (
    <span class="badge" role="img" aria-label={name} title={name}>
      <Icon size={12} />
      {amount}
    </span>
  );
}

/** The flags that stand beside the state, for one terminal or all the panes of a tab. */
export function Badges({ terminals }: { terminals: Terminal[] }) {
  const parked = terminals.reduce((sum, terminal) => sum + terminal.parked, 0);
  return (
    <>
      {parked > 0 && <Badge icon={Mail} name={`${count(parked, "message")} parked`} amount={parked} />}
      {terminals.some((terminal) => terminal.standby) && <Badge icon={Moon} name="On standby" />}
      {terminals.some((terminal) => terminal.muted) && <Badge icon={BellOff} name="Muted" />}
    </>
  );
}
