import { visibleName } from "./visible";

/** A path whose folder gives way first when there is little room. */
export function FileName({ path }: { path: string }) {
  const text = visibleName(path);
  const start = text.lastIndexOf("/") + 1;
  return (
    <span class="review-path" title={text}>
      {start > 0 && <span class="clip dim">{text.slice(0, start)}</span>}
      <span class="clip">{text.slice(start)}</span>
    </span>
  );
}
