import { Info, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton, keepKeyboard } from "./IconButton";

interface Props {
  text: string;
  tone?: "quiet" | "problem";
  onDismiss?(): unknown;
  children?: ComponentChildren;
}

/** One line with its actions. It never takes the keyboard. */
export function Notice({ text, tone = "quiet", onDismiss, children }: Props) {
  const Icon = tone === "problem" ? TriangleAlert : Info;
  return (
    <div class="notice" data-tone={tone} role={tone === "problem" ? "alert" : "status"}>
      <Icon size={14} />
      <p>{text}</p>
      <span class="notice-actions" onMouseDownCapture={keepKeyboard}>
        {children}
      </span>
      {onDismiss && <IconButton icon={X} name="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
