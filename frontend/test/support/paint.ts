import type { HeedWindow } from "./window";

/** The colour that is really on screen near the pane's top left corner. */
export async function paintedColour(heed: HeedWindow): Promise<number[]> {
  const box = await heed.pane.locator(".surface").boundingBox();
  const picture = await heed.page.screenshot({
    clip: { x: (box?.x ?? 0) + 40, y: (box?.y ?? 0) + 18, width: 1, height: 1 },
  });
  return heed.page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context?.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...(context?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
    },
    [...picture],
  );
}
