import type { ComponentChildren } from "preact";

/** Fills a place that has nothing to show: what happened, and what to do. */
export function Empty({ title, text, children }: { title: string; text: string; children?: ComponentChildren }) {
  return (
    <div class="empty" role="status">
      <h2>{title}</h2>
      <p class="dim">{text}</p>
      <div class="empty-actions">{children}</div>
    </div>
  );
}
