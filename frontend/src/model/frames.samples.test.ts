import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as frames from "./frames";

type FromDaemon =
  | { kind: "output"; text: string }
  | ({ kind: "size" } & frames.Size)
  | { kind: "reset" | "live" }
  | { kind: "outputAt"; text: string; position: string }
  | { kind: "history"; wrapped: "" | "02" }
  | { kind: "taken"; taken: number };

type FromView =
  | { kind: "input"; text: string }
  | ({ kind: "resize" } & frames.Size)
  | { kind: "ack"; parsed: number }
  | { kind: "visible"; visible: boolean }
  | { kind: "cursor"; col: number; row: number };

/** The daemon's codec is tested against the same file. */
const samples: { fromDaemon: (FromDaemon & { hex: string })[]; fromView: (FromView & { hex: string })[] } = JSON.parse(
  readFileSync(new URL("../../../backend/api/frame/testdata/frames.json", import.meta.url), "utf8"),
);

function decoded(sample: FromDaemon): frames.DaemonFrame {
  switch (sample.kind) {
    case "output":
      return { kind: "output", bytes: new TextEncoder().encode(sample.text) };
    case "size":
      return { kind: "size", size: { cols: sample.cols, rows: sample.rows } };
    case "taken":
      return { kind: "taken", count: sample.taken };
    case "outputAt":
      return { kind: "output", bytes: new TextEncoder().encode(sample.text), position: sample.position };
    case "history":
      return { kind: "history", wrapped: sample.wrapped ? { kind: "reset" } : undefined };
    default:
      return { kind: sample.kind };
  }
}

function encoded(sample: FromView): frames.ViewFrame {
  switch (sample.kind) {
    case "input":
      return frames.inputFrame(new TextEncoder().encode(sample.text));
    case "resize":
      return frames.resizeFrame(sample);
    case "ack":
      return frames.ackFrame(sample.parsed);
    case "visible":
      return frames.visibleFrame(sample.visible);
    case "cursor":
      return frames.cursorFrame(sample.col, sample.row);
  }
}

test.each(samples.fromDaemon)("the daemon's $kind frame $hex is decoded", (sample) => {
  const { buffer } = Uint8Array.from(Buffer.from(sample.hex, "hex"));
  expect(frames.decodeFrame(buffer)).toEqual(decoded(sample));
});

test.each(samples.fromView)("a view's $kind frame is encoded as $hex", (sample) => {
  expect(Buffer.from(encoded(sample)).toString("hex")).toBe(sample.hex);
});
