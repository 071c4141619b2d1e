import { useSignal } from "@preact/signals";
import { Ellipsis } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { linkMenu, nextStep } from "../../model/actions/hosts";
import { joinDotted } from "../../model/describe";
import { describeLink, splitFailure } from "../../model/link";
import type { Capability, Host as Link } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useHosts, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { OnHost } from "../../ui/OnHost";
import { Agents } from "./Agents";
import { FurtherFolders } from "./FurtherFolders";
import { Card } from "./fields";
import { Hooks, Scrollback, Shell } from "./Terminals";

const ABILITIES: Record<Capability, string> = {
  calls: "call you on this machine",
  positions: "catch up quickly",
  folders: "list folders",
  files: "take pasted files",
  ports: "forward ports",
  verbs: "run commands for heed --host",
};

export function Hosts() {
  return (
    <>
      {useHosts().remote.value.map((host) => (
        <OnHost key={host.name} host={host}>
          {host.link.value && <HostSettings link={host.link.value} />}
        </OnHost>
      ))}
      <CommandButton id="host.add" class="button" />
    </>
  );
}

function HostSettings({ link }: { link: Link }) {
  const host = useHost();
  const { settingsSection } = useWindow();
  const section = useRef<HTMLElement>(null);
  const isWanted = settingsSection.value === `Hosts/${host.name}`;
  useLayoutEffect(() => {
    if (isWanted) section.current?.scrollIntoView({ block: "nearest" });
  }, [isWanted]);
  return (
    <section ref={section} class="host-settings" aria-label={host.name}>
      <Card>
        <Standing link={link} />
        {host.isConnected && <Hooks hideAbsent />}
      </Card>
      {host.isConnected && <More />}
    </section>
  );
}

function Standing({ link }: { link: Link }) {
  const host = useHost();
  const win = useWindow();
  const openMenu = useMenu();
  const { name, state, destination, via, version, error, lacks = [] } = link;
  const step = nextStep(host, win);
  const { cause, quoted } = splitFailure(error, name);
  const missing = lacks.map((lack) => ABILITIES[lack] ?? lack).join(", ");
  return (
    <div class="row">
      <div class="row-text">
        <h2>{name}</h2>
        <p class="dim">{joinDotted(destination === name ? "" : destination || via, version && `Heed ${version}`)}</p>
      </div>
      <span class="hook-status link-state" data-status={state}>
        {describeLink(link)}
      </span>
      {step && (
        <button type="button" class="button" onClick={step.run}>
          {step.label}
        </button>
      )}
      <IconButton icon={Ellipsis} name={`Menu of ${name}`} onClick={(event) => openMenu(event, linkMenu(host, win))} />
      <div class="row-more">
        {cause && <p class={state === "error" ? "error" : "dim"}>{cause}</p>}
        {quoted && <pre class="dim">{quoted}</pre>}
        {missing && <p class="dim">Its Heed is too old to {missing}.</p>}
      </div>
    </div>
  );
}

/** They ask the host for more, so they are drawn only once they are opened. */
function More() {
  const { name } = useHost();
  const isOpen = useSignal(false);
  return (
    <details onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>More settings on {name}</summary>
      {isOpen.value && (
        <>
          <FurtherFolders />
          <Card title="Shell and scrollback">
            <Shell />
            <Scrollback />
          </Card>
          <h2>Agents</h2>
          <Agents />
        </>
      )}
    </details>
  );
}
