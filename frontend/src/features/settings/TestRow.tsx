import { useSignal } from "@preact/signals";
import { CircleCheck, CircleX, Info } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Check } from "../../model/types";
import { useHost } from "../../ui/context";
import { useTask } from "../../ui/task";

const WORKS = { Icon: CircleCheck, label: "Works" };
const FAILS = { Icon: CircleX, label: "Does not work" };
const NOTE = { Icon: Info, label: "Note" };

/** A button that tries something for real, and says what worked and what is missing. */
export function TestRow({ action, help, test }: { action: string; help: string; test(): Promise<Check[]> }) {
  const checks = useSignal<Check[]>([]);
  const task = useTask();
  // A result says nothing about other settings than those that it was got with.
  const settings = JSON.stringify(useHost().settings);
  useLayoutEffect(() => {
    checks.value = [];
  }, [checks, settings]);
  const run = async () => {
    checks.value = [];
    checks.value = await test();
  };
  return (
    <div class="row">
      <p class="row-text dim">{help}</p>
      <button type="button" class="button" aria-disabled={task.busy} onClick={() => task.run(run)}>
        {task.busy ? "Testing…" : action}
      </button>
      <div class="row-more" role="status">
        {task.failure}
        {checks.value.map(({ name, ok, note, detail }) => {
          const { Icon, label } = note ? NOTE : ok ? WORKS : FAILS;
          return (
            <p key={name + detail} class="check" data-ok={ok} data-note={note}>
              <Icon size={14} role="img" aria-label={label} />
              <span>
                <b>{name}</b> {detail}
              </span>
            </p>
          );
        })}
      </div>
    </div>
  );
}
