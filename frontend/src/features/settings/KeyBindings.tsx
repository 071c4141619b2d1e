import { useSignal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import { search } from "../../model/search";
import { chordOf, isControlCharacter, isJobControl, isTyping } from "../../model/window/chord";
import type { Commands } from "../../model/window/commands";
import { useCommands, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { Keys } from "../../ui/KeyHint";
import { useChange } from "./change";
import { Card } from "./fields";

/** The user's keys may name a command that does not exist. */
const titleOf = (commands: Commands, id: string) => commands.find(id)?.title ?? id;

export function KeyBindings() {
  const commands = useCommands();
  const keymap = commands.keymap.value;
  const query = useSignal("");
  const ids = [...new Set([...keymap.faults.keys(), ...commands.all.map(({ id }) => id)])];
  const matches = search(ids, query.value, (id) => `${titleOf(commands, id)} ${keymap.keyOf(id) ?? ""}`);
  return (
    <>
      <input
        class="key-filter"
        aria-label="Filter commands"
        placeholder="Filter by command or key"
        onInput={(event) => (query.value = event.currentTarget.value)}
      />
      <Card>
        {matches.map((id) => (
          <Binding key={id} id={id} />
        ))}
        {matches.length === 0 && <p class="row dim">No command matches.</p>}
      </Card>
    </>
  );
}

function Binding({ id }: { id: string }) {
  const { overlays, preferences } = useWindow();
  const commands = useCommands();
  const { keymap } = commands;
  const recording = useSignal(false);
  const key = keymap.value.keyOf(id);
  const task = useChange(key);
  const fault = keymap.value.faults.get(id);
  const { [id]: own, ...others } = preferences.current.keys;
  const save = (keys: Record<string, string>) => preferences.change({ keys: { ...others, ...keys } });

  const bind = async (chord: string) => {
    if (chord === "Backspace") return save({ [id]: "" });
    if (isTyping(chord)) throw new Error(`${chord} is needed for typing. Add Ctrl, Alt or Cmd.`);
    if (isJobControl(chord)) throw new Error(`${chord} is needed to stop programs in a terminal. Add Shift or Alt.`);
    const rival = keymap.value.commandFor(chord);
    if (!rival || rival === id) return save({ [id]: chord });
    const body = `It belongs to “${titleOf(commands, rival)}”, which would be left without a key.`;
    const agreed = await overlays.confirm({ title: `${chord} is taken`, body, action: "Use it here" });
    return agreed && save({ [id]: chord, [rival]: "" });
  };
  const record = (event: KeyboardEvent) => {
    const chord = chordOf(event);
    if (!recording.value || !chord) return;
    event.preventDefault();
    event.stopPropagation();
    recording.value = false;
    if (chord !== "Escape") void task.run(() => bind(chord));
  };

  return (
    <div class="row binding">
      <span class="row-text">{titleOf(commands, id)}</span>
      {own !== undefined && (
        <IconButton icon={RotateCcw} name={`Reset ${titleOf(commands, id)}`} onClick={() => task.run(() => save({}))} />
      )}
      <button
        type="button"
        class="button"
        aria-label={`${titleOf(commands, id)}: ${recording.value ? "press the new key" : (key ?? "no key")}`}
        disabled={!commands.find(id)}
        data-records-keys={recording.value || undefined}
        onClick={({ currentTarget }) => {
          currentTarget.focus();
          recording.value = true;
          task.forget();
        }}
        onBlur={() => (recording.value = false)}
        onKeyDown={record}
      >
        {recording.value ? "Press a key, or Backspace for none" : <Keys keys={key ?? "None"} />}
      </button>
      <div class="row-more">
        {task.failure || (fault && <p class={keymap.value.displaced.has(id) ? "dim" : "error"}>{fault}</p>)}
        {key && isControlCharacter(key) && <p class="dim">Shells and agents do not get {key} while it is used here.</p>}
      </div>
    </div>
  );
}
