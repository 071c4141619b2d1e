import { useLayoutEffect, useRef } from "preact/hooks";
import { splitFailure } from "../../model/link";
import type { SetupStep } from "../../model/types";

/** What ssh and the host printed, kept at its end. */
export function Said({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  if (!text.trim()) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by key
    <pre ref={box} class="host-said" role="log" aria-label="What the login printed" tabIndex={0}>
      {text.trim()}
    </pre>
  );
}

/** The field is left to the browser, so that no state of the page ever holds a password. */
export function Question({ step: { kind, text } }: { step: SetupStep }) {
  return (
    <>
      <label for="host-answer" class="host-question">
        {text.trim()}
      </label>
      <input
        id="host-answer"
        name="answer"
        type={kind === "secret" ? "password" : "text"}
        autocomplete="off"
        spellcheck={false}
      />
      {kind === "secret" && <p class="dim">This goes to ssh. Heed does not keep it.</p>}
    </>
  );
}

export function Progress({ step: { text, done = 0, total } }: { step: SetupStep }) {
  return (
    <>
      <p class="dim" role="status">
        {text}
      </p>
      {total ? <progress aria-label={text} value={done} max={total} /> : null}
    </>
  );
}

/** A failure that quotes nothing is shown with whatever was printed before it. */
export function Failure({ text, name, said }: { text: string; name: string; said: string }) {
  const { cause, quoted } = splitFailure(text, name);
  return (
    <>
      <p class="error" role="alert">
        {cause}
      </p>
      <Said text={quoted || said} />
    </>
  );
}
