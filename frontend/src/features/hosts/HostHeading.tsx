import { Ellipsis, Plus, RefreshCw, Server, ServerOff } from "lucide-preact";
import { nextStep } from "../../model/actions/hosts";
import { newTab } from "../../model/actions/tabs";
import { joinDotted } from "../../model/describe";
import type { Host } from "../../model/host/host";
import { describeLink } from "../../model/link";
import type { Menu } from "../../model/window/overlays";
import { hostFold } from "../../model/window/sidebar";
import { useHost, useWindow } from "../../ui/context";
import { FoldButton } from "../../ui/Fold";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import "./hosts.css";

/** Stands above a host's workspaces and tabs in the sidebar. */
export function HostHeading({ menu }: { menu(host: Host): Menu }) {
  const host = useHost();
  const win = useWindow();
  const openMenu = useMenu();
  const link = host.link.value;
  if (!link) return null;
  const { name, state, destination, via, version, error } = link;
  const step = nextStep(host, win);
  const Icon = host.isLinked ? Server : ServerOff;
  const showMenu = (event: MouseEvent) => openMenu(event, menu(host));
  const open = () => newTab(host, win);
  return (
    <>
      <h2 class="host-heading" data-state={state}>
        <FoldButton
          class="host-button"
          fold={hostFold(host)}
          title={`${joinDotted(destination || via, version && `Heed ${version}`, describeLink(link))}\n${error}`.trim()}
          onContextMenu={showMenu}
        >
          <Icon size={13} strokeWidth={1.75} />
          <span class="clip host-name">{name}</span>
          {!host.isLinked && <span class="clip host-state">{describeLink(link)}</span>}
        </FoldButton>
        {step && (
          <button
            type="button"
            class="host-step"
            aria-label={`${step.label}: ${name}`}
            title={step.label}
            onClick={step.run}
          >
            {/* Heed is trying by itself, and the time needs the room. */}
            {state === "connecting" ? <RefreshCw size={13} strokeWidth={1.75} /> : step.label}
          </button>
        )}
        <IconButton icon={Ellipsis} name={`Menu of the host ${name}`} onClick={showMenu} />
        {host.isLinked && <IconButton icon={Plus} name={`New terminal on ${name}`} tabIndex={-1} onClick={open} />}
      </h2>
      {host.isConnected &&
        !win.sidebar.isFolded(hostFold(host)) &&
        host.groups.value.every(({ workspace, tabs }) => !workspace && tabs.length === 0) && (
          <button type="button" class="host-first" onClick={open}>
            Open a terminal on {name}
          </button>
        )}
    </>
  );
}
