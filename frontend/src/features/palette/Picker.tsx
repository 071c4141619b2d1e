import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Choice } from "../../model/window/overlays";
import { useWindow } from "../../ui/context";
import { stepInList } from "../../ui/focus";
import { keepKeyboard } from "../../ui/IconButton";
import { Keys } from "../../ui/KeyHint";
import { Modal } from "../../ui/Modal";
import { TerminalDot } from "../../ui/status/Dot";
import { ranker } from "./rank";

interface Props {
  title: string;
  choices: Choice[];
  empty: string;
  choose(choice: Choice): void;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** A list that narrows as the user types. */
export function Picker({ title, choices, empty, choose }: Props) {
  const { overlays } = useWindow();
  const query = useSignal("");
  const index = useSignal(0);
  const rank = useMemo(() => ranker(choices), [choices]);
  const text = query.value;
  const matches = useMemo(() => rank(text), [rank, text]);

  const take = (choice: Choice | undefined) => {
    if (!choice || choice.unavailable) return;
    choose(choice);
    overlays.close();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    index.value = stepInList(event, index.value, matches.length) ?? index.value;
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    take(rank(query.value)[index.value]);
  };

  return (
    <Modal label={title} class="picker">
      <input
        role="combobox"
        aria-label={title}
        aria-expanded={matches.length > 0}
        aria-controls="choices"
        aria-activedescendant={matches.length > 0 ? `choice-${index.value}` : undefined}
        placeholder={title}
        spellcheck={false}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          query.value = event.currentTarget.value;
          index.value = 0;
        }}
      />
      <div id="choices" role="listbox" aria-label="Choices" hidden={matches.length === 0}>
        {matches.map((choice, at) => (
          <button
            key={at}
            id={`choice-${at}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={at === index.value}
            aria-disabled={choice.unavailable}
            onMouseDown={keepKeyboard}
            ref={at === index.value ? reveal : undefined}
            onPointerMove={() => (index.value = at)}
            onClick={() => take(choice)}
          >
            {choice.terminal && <TerminalDot terminal={choice.terminal} />}
            <span class="clip">{choice.label}</span>
            <span class="clip dim choice-detail">{choice.unavailable ? "Does not apply now" : choice.detail}</span>
            <Keys keys={choice.keys} />
          </button>
        ))}
      </div>
      {matches.length === 0 && (
        <p class="dim" role="status">
          {choices.length === 0 ? empty : "Nothing matches. Try fewer words."}
        </p>
      )}
    </Modal>
  );
}
