let isDue = false;

/**
 * Has what the page has just changed painted now, and not at the next animation frame, which may be 17 ms away.
 * With no GPU, WebKit paints as soon as a layout has shown it what changed.
 */
export function hurryPaint(): void {
  if (isDue || document.hidden) return;
  isDue = true;
  // One layout serves all the changes of this task.
  queueMicrotask(() => {
    isDue = false;
    document.body.getBoundingClientRect();
  });
}
