import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import type { Settings } from "../../model/types";
import type { Question } from "../../model/window/overlays";
import { useWindow } from "../../ui/context";
import { useSetting } from "./change";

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

interface ToggleProps extends Described {
  name: NameOf<boolean>;
  /** What to ask first, if turning it off deletes something. */
  beforeOff?: Question;
}

export function Toggle({ name, beforeOff, ...text }: ToggleProps) {
  const { overlays } = useWindow();
  const { value, save, failure } = useSetting(name, text.label);
  const toggle = async () => {
    if (value && beforeOff && !(await overlays.confirm(beforeOff))) return;
    await save(!value);
  };
  return (
    <Row {...text} control={(ids) => <Switch {...ids} on={value} onToggle={toggle} />}>
      {failure}
    </Row>
  );
}

type Option = readonly [value: string | number, label: string];

/** A value written by hand in config.toml is offered beside the usual ones. */
export function Select({ name, options, ...text }: Described & { name: NameOf<string | number>; options: Option[] }) {
  const { value, save, failure } = useSetting(name, text.label);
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
  /** What is wrong with the value in force. */
  warning?: string;
  /** What to ask first, if a lower number deletes something. */
  beforeLower?(next: number): Question;
}

const STEP_KEYS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

/**
 * Anything but a plain number stays text, for the daemon to explain. A browser's own
 * number field would read 60.000 as sixty, and 60,000 as nothing at all.
 */
function numberIn(typed: string): number | string {
  return /^-?\d+([.,]\d\d?)?$/.test(typed) ? Number(typed.replace(",", ".")) : typed;
}

/** Saves on Enter or on leaving. Text that the daemon refuses stays, to be corrected. */
export function Input({ name, placeholder, step, warning, beforeLower, ...text }: InputProps) {
  const { overlays } = useWindow();
  const { value, save, failure, forget, fileIsSound } = useSetting(name, text.label);
  const draft = useSignal<string | undefined>(undefined);
  useEffect(() => {
    draft.value = undefined;
  }, [draft, value]);
  // Text that a broken file kept from being saved would pass for saved once its error has gone.
  useEffect(() => {
    if (fileIsSound) draft.value = undefined;
  }, [draft, fileIsSound]);
  const numeric = typeof value === "number";
  const edit = ({ value: typed }: HTMLInputElement) => {
    draft.value = typed;
    forget();
  };
  const commit = async ({ value: typed }: HTMLInputElement) => {
    const next = numeric ? numberIn(typed.trim()) : typed.trim();
    const question = numeric && typeof next === "number" && next < value && beforeLower?.(next);
    if ((numeric && next === "") || (question && !(await overlays.confirm(question)))) draft.value = undefined;
    else await save(next);
  };
  const stepWith = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    const direction = STEP_KEYS[event.key];
    const number = numberIn(event.currentTarget.value);
    if (!direction || !step || typeof number !== "number") return;
    event.preventDefault();
    draft.value = undefined;
    void save(Number((number + direction * step).toFixed(2)));
  };
  const control = (ids: Ids) => (
    <input
      {...ids}
      type="text"
      inputMode={numeric ? "decimal" : undefined}
      placeholder={placeholder}
      spellcheck={false}
      value={draft.value ?? value}
      onInput={({ currentTarget }) => edit(currentTarget)}
      onKeyDown={stepWith}
      onChange={({ currentTarget }) => commit(currentTarget)}
    />
  );
  return (
    <Row {...text} control={control}>
      {failure || (warning && <p class="error">{warning}</p>)}
    </Row>
  );
}
