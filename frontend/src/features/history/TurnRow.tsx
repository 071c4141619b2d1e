import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { joinDotted } from "../../model/describe";
import { keepKeyboard } from "../../ui/IconButton";
import { excerpt } from "./matches";
import { type HostTurn, idOf } from "./turns";
import { Marked, OutcomeMark, when } from "./words";

interface Props {
  turn: HostTurn;
  query: string;
  selected: boolean;
  onChoose(): void;
  onOpen(): void;
}

export function TurnRow({ turn, query, selected, onChoose, onOpen }: Props) {
  const row = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  const [prompt, reply] = useMemo(() => [excerpt(turn.prompt, query), excerpt(turn.reply, query)], [turn, query]);
  const endedAt = turn.host.localTime(turn.endedAt);
  return (
    <button
      ref={row}
      id={idOf(turn)}
      type="button"
      class="turn-row"
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      onMouseDown={keepKeyboard}
      onClick={onChoose}
      onDblClick={onOpen}
    >
      <span class="turn-head">
        <span class="clip turn-title dim">{joinDotted(turn.host.name, turn.title)}</span>
        <OutcomeMark turn={turn} />
        <time class="turn-when dim" dateTime={endedAt}>
          {when(endedAt)}
        </time>
      </span>
      {turn.prompt && (
        <span class="clip turn-prompt">
          <Marked text={prompt} query={query} />
        </span>
      )}
      {turn.reply && (
        <span class={turn.prompt ? "clip dim" : "clip"}>
          <Marked text={reply} query={query} />
        </span>
      )}
      {!prompt && !reply && <span class="clip dim">No prompt or reply was reported</span>}
    </button>
  );
}
