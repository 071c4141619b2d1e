import { Info, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWindow } from "./context";
import { IconButton, keepKeyboard } from "./IconButton";

interface Props {
  text: string;
  tone?: "quiet" | "problem";
  onDismiss?(): unknown;
  children?: ComponentChildren;
}

/** One line with its actions. It never takes the keyboard. */
export function Notice({ text, tone = "quiet", onDismiss, children }: Props) {
  const { selection } = useWindow();
  const line = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = line.current;
    return () => element?.contains(document.activeElement) && selection.returnFocus();
  }, [selection]);
  const Icon = tone === "problem" ? TriangleAlert : Info;
  return (
    <div ref={line} class="notice" data-tone={tone} role={tone === "problem" ? "alert" : "status"}>
      <Icon size={14} />
      <p>{text}</p>
      <span class="notice-actions" onMouseDownCapture={keepKeyboard}>
        {children}
        {onDismiss && <IconButton icon={X} name="Dismiss" onClick={onDismiss} />}
      </span>
    </div>
  );
}
