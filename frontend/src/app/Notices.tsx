import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { type AgentFolder, addFolder, folderHint, foldersToOffer } from "../features/settings/hookFolders";
import { withTitleLabels } from "../features/settings/labels";
import { asSentence, onHost, shortPath } from "../model/describe";
import type { Host } from "../model/host/host";
import {
  type Problem,
  ProblemNeedsFreshStart,
  ProblemRestart,
  ProblemRestartFailed,
  type Terminal,
} from "../model/types";
import type { Hint } from "../model/window/preferences";
import { useCommands, useHost, useHosts, useNative, useWindow } from "../ui/context";
import { useFocusRequest } from "../ui/focus";
import { Notice } from "../ui/Notice";
import { OnHost } from "../ui/OnHost";
import { fontWarning } from "../ui/theme/fonts";
import { closeWindow, quitAndStop, restartDaemon } from "./lifecycle";
import { openSettings } from "./navigation";
import { pages } from "./pages";

/** Hosts must not crowd out the terminal with what they say. */
const HOST_PROBLEMS = 2;
const HOST_PROBLEM_CHARS = 400;

interface Offer {
  hint: Hint;
  text: string;
  section: string;
}

/** The settings that would help the agent in a terminal. */
function offersFor(host: Host, terminal: Terminal): Offer[] {
  const { enableTerminalAgentHooks, autoTitle } = host.settings;
  const hooks = host.hooks.value.find(({ agent }) => agent === terminal.agent);
  if (!hooks) return [];
  if (!enableTerminalAgentHooks) {
    const text = `Hooks for ${hooks.name}${host.where} add exact resume after a reboot, a full history, and auto-titles.`;
    return [
      host.name
        ? { hint: `hooks:${host.name}`, text, section: `Hosts/${host.name}` }
        : { hint: "hooks", text, section: "Terminals" },
    ];
  }
  if (autoTitle || host.name || terminal.turn === 0) return [];
  return [
    {
      hint: "autoTitle",
      text: "Heed can title each tab from your first message, with one small model request.",
      section: "Agents",
    },
  ];
}

function wordProblem(id: string, message: string): string {
  if (id === ProblemRestart || id === ProblemRestartFailed || id === ProblemNeedsFreshStart) return asSentence(message);
  return id === "auto-title" ? withTitleLabels(message) : message;
}

/** The lines along the bottom: the daemons' problems, and at most one offer. */
export function Notices() {
  const { hosts, selection } = useWindow();
  useFocusRequest({ kind: "notice" }, () => document.querySelector<HTMLElement>(".notice button")?.focus());
  return (
    <>
      {!hosts.local.isConnected && (
        <div class="after-a-moment reconnecting">
          <Notice text="Reconnecting to the daemon… Your keys wait for it." />
        </div>
      )}
      {hosts.local.problems.value.map((problem) => (
        <ProblemNotice key={problem.id} host={hosts.local} problem={problem} />
      ))}
      <HostProblems />
      <MissingFont />
      <OtherVersion />
      {selection.page.value !== pages.settings && <KeyFault />}
      {selection.showsTabs && selection.host.value.isLinked && (
        <OnHost host={selection.host.value}>
          <Offers />
        </OnHost>
      )}
    </>
  );
}

function ProblemNotice({ host, problem: { id, message } }: { host: Host; problem: Problem }) {
  return (
    <div class={id === ProblemRestart ? "crashed" : undefined}>
      <Notice
        tone={id === ProblemRestart ? "quiet" : "problem"}
        text={onHost(host.name, wordProblem(id, host.name ? message.slice(0, HOST_PROBLEM_CHARS) : message))}
        onDismiss={() => host.client.dismissProblem(id)}
      >
        {id === ProblemNeedsFreshStart && !host.name && <QuitButton />}
      </Notice>
    </div>
  );
}

/** The window goes too, since it may be of the bundle that was replaced. */
function QuitButton() {
  const win = useWindow();
  const { bridge } = useNative();
  return (
    <button type="button" class="button" onClick={() => quitAndStop(win.hosts.local, win, bridge)}>
      Quit and stop all…
    </button>
  );
}

/** The active host's come first. The rest show as these are dismissed. */
function HostProblems() {
  const { hosts, selection } = useWindow();
  return [...new Set([selection.host.value, ...hosts.remote.value])]
    .filter((host) => host.name && host.isConnected)
    .flatMap((host) => host.problems.value.map((problem) => ({ host, problem })))
    .slice(0, HOST_PROBLEMS)
    .map((each) => <ProblemNotice key={`${each.host.name}/${each.problem.id}`} {...each} />);
}

function Offers() {
  const host = useHost();
  const win = useWindow();
  const { selection, preferences } = win;
  const folder = foldersToOffer(host).find((found) => !preferences.isDismissed(folderHint(found)));
  if (folder) return <FolderOffer {...folder} />;
  // Any pane of the tab counts. A line that came and went with the keyboard would resize them all.
  const tab = selection.activeTab.value;
  const offers = (tab ? host.terminalsOf(tab) : []).flatMap((terminal) => offersFor(host, terminal));
  const offer = offers.find(({ hint }) => !preferences.isDismissed(hint));
  if (!offer) return null;
  const accept = () => {
    openSettings(win, offer.section);
    return preferences.dismiss(offer.hint);
  };
  return (
    <Notice text={offer.text} onDismiss={() => preferences.dismiss(offer.hint)}>
      <button type="button" class="button" onClick={accept}>
        Set up…
      </button>
    </Notice>
  );
}

function FolderOffer(folder: AgentFolder) {
  const host = useHost();
  const win = useWindow();
  const { agent, further } = folder;
  const install = async () => {
    await addFolder(host, agent.agent, further.folder);
    const statuses = await host.client.syncHooks();
    const after = statuses
      .find((found) => found.agent === agent.agent)
      ?.further?.find((found) => found.folder === further.folder);
    if (after?.hooks.error) throw new Error(`Hooks were not installed: ${after.hooks.error}`);
  };
  const extra = host.settings.enableAgentSkill && agent.skill ? " and skill" : "";
  return (
    <Notice
      text={`${agent.name} also uses ${shortPath(further.folder, host.home)}${host.where}. Install Heed's hooks${extra} there, for its next start?`}
      onDismiss={() => win.preferences.dismiss(folderHint(folder))}
    >
      <button type="button" class="button" onClick={install}>
        Install hooks
      </button>
    </Notice>
  );
}

/** A mistake stays until it is mended. A default key that the user has put to another use is only mentioned. */
function KeyFault() {
  const win = useWindow();
  const commands = useCommands();
  const { faults, displaced } = commands.keymap.value;
  const found = [...faults].find(([id]) => !displaced.has(id) || !win.preferences.isDismissed(`key:${id}`));
  if (!found) return null;
  const [id, fault] = found;
  const showKeys = (
    <button type="button" class="button" onClick={() => openSettings(win, "Keys")}>
      Show keys
    </button>
  );
  return displaced.has(id) ? (
    <Notice
      text={`“${commands.find(id)?.title}” has no key. ${fault}`}
      onDismiss={() => win.preferences.dismiss(`key:${id}`)}
    >
      {showKeys}
    </Notice>
  ) : (
    <Notice tone="problem" text={`A key does not work. ${fault}`}>
      {showKeys}
    </Notice>
  );
}

function MissingFont() {
  const win = useWindow();
  const { selection, preferences } = win;
  const family = preferences.current.fontFamily;
  const warning = useMemo(() => fontWarning(family), [family]);
  const dismissed = useSignal("");
  if (!warning || dismissed.value === family || selection.page.value === pages.settings) return null;
  return (
    <Notice tone="problem" text={warning} onDismiss={() => (dismissed.value = family)}>
      <button type="button" class="button" onClick={() => openSettings(win, "Appearance")}>
        Choose a font
      </button>
    </Notice>
  );
}

/** After an update, the old daemon and the old window each keep running until the user replaces them. */
function OtherVersion() {
  const host = useHosts().local;
  const win = useWindow();
  const { bridge, version } = useNative();
  const dismissed = useSignal(false);
  const daemon = host.daemon.value;
  const installed = useSignal<string | undefined>(undefined);
  const other = daemon?.version === version ? undefined : daemon?.version;
  useEffect(() => {
    installed.value = undefined;
    if (other) void bridge.InstalledVersion().then((found) => (installed.value = found));
  }, [other, bridge, installed]);
  if (!daemon || !other || dismissed.value || installed.value === undefined) return null;
  if (installed.value === other) {
    return (
      <Notice
        text={`Heed is now ${other}, and this window is still ${version}. Open it again; your terminals run on.`}
        onDismiss={() => (dismissed.value = true)}
      >
        <button type="button" class="button" onClick={() => closeWindow(host, win, bridge)}>
          Close window
        </button>
      </Notice>
    );
  }
  const text = `This is Heed ${version}, and your terminals still run in ${daemon.version}.`;
  return (
    <Notice
      text={daemon.holderPid ? `${text} A restart ends none of them.` : text}
      onDismiss={() => (dismissed.value = true)}
    >
      <button type="button" class="button" onClick={() => restartDaemon(host, win, bridge)}>
        {daemon.holderPid ? "Restart" : "Restart…"}
      </button>
    </Notice>
  );
}
