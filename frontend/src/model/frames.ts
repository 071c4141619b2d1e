import * as api from "./types";

// The binary frames between a view and its terminal, which backend/api/attach.go describes.

export interface Size {
  cols: number;
  rows: number;
}

export type DaemonFrame =
  /** A host says where its output ends, in hex. */
  | { kind: "output"; bytes: Uint8Array; position?: string }
  | { kind: "size"; size: Size }
  | { kind: "reset" }
  | { kind: "live" }
  | { kind: "taken"; count: number }
  | { kind: "history"; wrapped: DaemonFrame | undefined };

export type ViewFrame = Uint8Array<ArrayBuffer>;

/** A kind byte and two 16-bit numbers, or one of 32 bits. */
const NUMBER_FRAME_BYTES = 5;

/** Gives nothing for a frame that is cut short, or of a kind that a newer daemon has added. */
export function decodeFrame(data: ArrayBuffer): DaemonFrame | undefined {
  if (data.byteLength === 0) return undefined;
  const frame = new DataView(data);
  switch (frame.getUint8(0)) {
    case api.FrameOutput:
      return { kind: "output", bytes: new Uint8Array(data, 1) };
    case api.FrameSize:
      if (data.byteLength < NUMBER_FRAME_BYTES) return undefined;
      return { kind: "size", size: { cols: frame.getUint16(1), rows: frame.getUint16(3) } };
    case api.FrameReset:
      return { kind: "reset" };
    case api.FrameLive:
      return { kind: "live" };
    case api.FrameTaken:
      if (data.byteLength < NUMBER_FRAME_BYTES) return undefined;
      return { kind: "taken", count: frame.getUint32(1) };
    case api.FrameOutputAt: {
      if (data.byteLength <= api.PositionBytes) return undefined;
      const position = hex(new Uint8Array(data, 1, api.PositionBytes));
      return { kind: "output", bytes: new Uint8Array(data, 1 + api.PositionBytes), position };
    }
    case api.FrameHistory:
      if (data.byteLength > 1 && frame.getUint8(1) === api.FrameHistory) return undefined;
      return { kind: "history", wrapped: decodeFrame(data.slice(1)) };
    default:
      return undefined;
  }
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function inputFrame(keys: Uint8Array): ViewFrame {
  const frame = new Uint8Array(keys.length + 1);
  frame[0] = api.FrameInput;
  frame.set(keys, 1);
  return frame;
}

export function resizeFrame({ cols, rows }: Size): ViewFrame {
  return pairFrame(api.FrameResize, cols, rows);
}

export function ackFrame(bytes: number): ViewFrame {
  const frame = new Uint8Array(NUMBER_FRAME_BYTES);
  frame[0] = api.FrameAck;
  new DataView(frame.buffer).setUint32(1, bytes);
  return frame;
}

export function visibleFrame(visible: boolean, isAside = false): ViewFrame {
  return Uint8Array.of(api.FrameVisible, visible && isAside ? api.VisibleAside : Number(visible));
}

export function cursorFrame(column: number, row: number): ViewFrame {
  return pairFrame(api.FrameCursor, column, row);
}

function pairFrame(kind: number, first: number, second: number): ViewFrame {
  return Uint8Array.of(kind, first >> 8, first & 0xff, second >> 8, second & 0xff);
}
