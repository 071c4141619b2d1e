import { Daemon } from "./daemon";
import { test as base, expect } from "./window";

/** `box` is a second real daemon, which is the host "box" of the first. */
export const test = base.extend<{ box: Daemon }>({
  box: async ({ daemon }, use) => {
    const box = new Daemon();
    await box.start();
    await daemon.addHost("box", box);
    await use(box);
    // A link that is still trying would start the host's daemon again. The test may have removed the host itself.
    await daemon.cli("host", "rm", "box").catch(() => {});
    await box.remove();
  },
});

export { expect };
