import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { useHeed } from "../app/heed";
import type { Settings } from "../daemon/types";
import { useTask } from "../ui/task";

type NameOf<Value> = { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings];

interface Described {
  label: string;
  help?: string;
}

interface Ids {
  id: string;
  "aria-describedby": string;
}

interface RowProps extends Described {
  control(ids: Ids): ComponentChildren;
  /** Shown below, across the whole row. */
  children?: ComponentChildren;
}

export function Row({ label, help, control, children }: RowProps) {
  const id = useId();
  return (
    <div class="row">
      <div class="row-text">
        <label for={id}>{label}</label>
        <p id={`${id}-help`} class="dim">
          {help}
        </p>
      </div>
      {control({ id, "aria-describedby": `${id}-help` })}
      {children && <div class="row-more">{children}</div>}
    </div>
  );
}

export function Card({ title, children }: { title?: string; children: ComponentChildren }) {
  return (
    <>
      {title && <h2>{title}</h2>}
      <div class="card">{children}</div>
    </>
  );
}

export function Switch({ on, onToggle, ...ids }: Partial<Ids> & { on: boolean; onToggle(): unknown }) {
  return <button type="button" class="switch" role="switch" aria-checked={on} onClick={onToggle} {...ids} />;
}

/** A setting's value, a way to save it, and the daemon's reason if it refused. */
export function useSetting<Name extends keyof Settings>(name: Name) {
  const { store, client } = useHeed();
  const task = useTask({ overlap: true });
  return {
    value: store.settings[name],
    failure: task.failure,
    save: (value: unknown) => task.run(() => client.changeSettings({ [name]: value })),
  };
}

export function Toggle({ name, ...text }: Described & { name: NameOf<boolean> }) {
  const { value, save, failure } = useSetting(name);
  return (
    <Row {...text} control={(ids) => <Switch {...ids} on={value} onToggle={() => save(!value)} />}>
      {failure}
    </Row>
  );
}

type Option = readonly [value: string | number, label: string];

/** A value written by hand in config.toml is offered beside the usual ones. */
export function Select({ name, options, ...text }: Described & { name: NameOf<string | number>; options: Option[] }) {
  const { value, save, failure } = useSetting(name);
  const own: Option = [value, typeof value === "number" ? `${value} seconds` : value];
  const all = options.some(([option]) => option === value) ? options : [...options, own];
  const control = (ids: Ids) => (
    <span class="select">
      <select {...ids} value={value} onChange={({ currentTarget }) => save(all[currentTarget.selectedIndex]?.[0])}>
        {all.map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
    </span>
  );
  return (
    <Row {...text} control={control}>
      {failure}
    </Row>
  );
}

interface InputProps extends Described {
  name: NameOf<string | number>;
  placeholder?: string;
  step?: number;
}

/** Saves on Enter or on leaving. Text that the daemon refuses stays, to be corrected. */
export function Input({ name, placeholder, step, ...text }: InputProps) {
  const { value, save, failure } = useSetting(name);
  const draft = useSignal<string | undefined>(undefined);
  useEffect(() => {
    draft.value = undefined;
  }, [draft, value]);
  const numeric = typeof value === "number";
  const commit = ({ value: typed }: HTMLInputElement) => {
    if (numeric && typed === "") draft.value = undefined;
    else void save(numeric ? Number(typed) : typed.trim());
  };
  const control = (ids: Ids) => (
    <input
      {...ids}
      {...(numeric ? { type: "number", step } : { type: "text" })}
      placeholder={placeholder}
      spellcheck={false}
      value={draft.value ?? value}
      onInput={({ currentTarget }) => (draft.value = currentTarget.value)}
      onChange={({ currentTarget }) => commit(currentTarget)}
    />
  );
  return (
    <Row {...text} control={control}>
      {failure}
    </Row>
  );
}
