import { useSignal } from "@preact/signals";
import { count, describeInShort, joinDotted } from "../../model/describe";
import { byUrgency, MARK_NAMES, type Mark, markOf } from "../../model/mark";
import type { Tab } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { useMenu } from "../../ui/menu";
import { TerminalDot } from "../../ui/status/Dot";
import { type Face, faceOf } from "./face";
import type { SidebarMenus } from "./menus";

/** A request counts as waiting whether or not it has been seen. */
const KINDS: Record<string, Mark[]> = {
  waiting: ["needs_input", "blocked"],
  failed: ["failed"],
  finished: ["finished"],
  working: ["working"],
  idle: ["idle"],
};

function tally(faces: Face[]): string {
  const amountOf = (marks: Mark[]) => faces.filter(({ urgent }) => marks.includes(markOf(urgent))).length;
  return joinDotted(
    ...Object.entries(KINDS).map(([word, marks]) => amountOf(marks) > 0 && `${amountOf(marks)} ${word}`),
  );
}

/**
 * What is left of a folded group: a dot for each tab, which keeps its place whatever its state, and the words of the
 * one that is pointed at, or else of the most urgent. The selected tab speaks in its own row.
 */
export function Folded({ tabs, menus }: { tabs: Tab[]; menus: SidebarMenus }) {
  const host = useHost();
  const { selection } = useWindow();
  const openMenu = useMenu();
  const pointedId = useSignal("");
  const faces = tabs.flatMap((tab) => faceOf(host, selection, tab) ?? []);
  if (faces.length === 0) return null;
  const summary = host.isLinked ? tally(faces) : count(faces.length, "tab");
  const told =
    faces.find(({ tab }) => tab.id === pointedId.value) ??
    faces
      .filter(({ needs, tab }) => needs && tab !== selection.activeTab.value)
      .sort((a, b) => byUrgency(a.urgent, b.urgent))[0];
  return (
    <>
      <div class="folded-dots" role="toolbar" aria-label={summary} onPointerLeave={() => (pointedId.value = "")}>
        {faces.map(({ tab, urgent, titled, needs, open }) => (
          <button
            key={tab.id}
            type="button"
            tabIndex={-1}
            aria-label={`${titled.title}: ${MARK_NAMES[markOf(urgent)]}`}
            aria-current={tab === selection.activeTab.value && selection.showsTabs}
            data-needs={needs}
            data-for={tab.id}
            onPointerEnter={() => (pointedId.value = tab.id)}
            onClick={open}
            onContextMenu={(event) => openMenu(event, menus.tab(host, tab, titled))}
          >
            <TerminalDot terminal={urgent} />
          </button>
        ))}
      </div>
      {told ? <Words face={told} /> : <p class="folded-words clip dim">{summary}</p>}
    </>
  );
}

function Words({ face: { titled, urgent, line, open } }: { face: Face }) {
  const activity = describeInShort(urgent);
  return (
    <button
      type="button"
      class="folded-words clip dim"
      tabIndex={-1}
      title={joinDotted(titled.title, line)}
      onClick={open}
    >
      <span>{titled.title}</span>
      {activity && ` · ${activity}`}
    </button>
  );
}
