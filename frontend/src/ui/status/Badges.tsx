import { ArrowLeftRight, BellOff, type LucideIcon, Mail, MessageSquare, Moon } from "lucide-preact";
import { describeForward, forwardsOf } from "../../model/actions/forwards";
import { count } from "../../model/describe";
import type { Terminal } from "../../model/types";
import { useHosts } from "../context";
import { PortLink } from "./PortLink";

export function Badge({ icon: Icon, name, amount }: { icon: LucideIcon; name: string; amount?: number | string }) {
  return (
    <span class="badge" role="img" aria-label={name} title={name}>
      <Icon size={12} />
      {amount}
    </span>
  );
}

/** The flags that stand beside the state, for one terminal or all the panes of a tab. */
export function Badges({ terminals, withPorts = true }: { terminals: Terminal[]; withPorts?: boolean }) {
  const hosts = useHosts();
  const hostName = withPorts && terminals[0]?.host;
  const host = hostName ? hosts.named(hostName) : undefined;
  const ports = host
    ? terminals.flatMap(({ id }) => forwardsOf(host, id).map((one) => describeForward(host, one)))
    : [];
  const parked = terminals.reduce((sum, terminal) => sum + terminal.parked, 0);
  const comments = terminals.reduce((sum, terminal) => sum + (terminal.comments ?? 0), 0);
  const muted = terminals.filter((terminal) => terminal.muted).length;
  const partlyMuted = muted > 0 && muted < terminals.length;
  return (
    <>
      {terminals.map((terminal) => terminal.ports && <PortLink key={terminal.id} terminal={terminal} />)}
      {parked > 0 && <Badge icon={Mail} name={`${count(parked, "message")} parked`} amount={parked} />}
      {comments > 0 && (
        <Badge icon={MessageSquare} name={`${count(comments, "review comment")} not sent`} amount={comments} />
      )}
      {ports.length > 0 && <Badge icon={ArrowLeftRight} name={[...new Set(ports)].join("\n")} />}
      {terminals.some((terminal) => terminal.standby) && <Badge icon={Moon} name="On standby" />}
      {muted === terminals.length && <Badge icon={BellOff} name="Muted" />}
      {partlyMuted && (
        <Badge
          icon={BellOff}
          name={`${muted} of ${terminals.length} panes silent`}
          amount={`${muted}/${terminals.length}`}
        />
      )}
    </>
  );
}
