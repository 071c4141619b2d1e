import { expect, test } from "vitest";
import { decodeFrame } from "./frames";

const decode = (...bytes: number[]) => decodeFrame(Uint8Array.from(bytes).buffer);

test("a frame of any kind and length is read or passed over, and never throws", () => {
  for (let kind = 0; kind < 256; kind++) {
    for (let length = 0; length < 20; length++) {
      const isLocal = length > 0 && kind < 5 && (![1, 4].includes(kind) || length >= 5);
      const isKnown = isLocal || (kind === 5 && length > 16) || (kind === 6 && length === 1);
      expect(decode(...Array(length).fill(kind)) !== undefined).toBe(isKnown);
    }
  }
});
