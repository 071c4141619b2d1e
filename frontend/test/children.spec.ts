import { expect, test } from "./support/window";

test("a child stands under its parent, moves with it, and stays when it closes", async ({ heed, daemon }) => {
  const parent = await daemon.open({ name: "planner" });
  await daemon.open({ name: "other" });
  const child = await daemon.open({ name: "reviewer", parent });
  await daemon.open({ name: "tests", parent: child });
  await heed.open();
  await expect(heed.titles).toHaveText(["planner", "reviewer", "tests", "other"]);
  await expect(heed.tab("tests")).toHaveAttribute("aria-level", "3");

  await heed.press("Control+Shift+PageDown");
  await expect(heed.titles).toHaveText(["other", "planner", "reviewer", "tests"]);
  await heed.press("Control+PageDown");
  await expect(heed.selectedTitle).toHaveText("reviewer");

  await daemon.cli("close", parent);
  await expect(heed.tab("reviewer")).toHaveAttribute("aria-level", "1");
  await expect(heed.tab("tests")).toHaveAttribute("aria-level", "2");
});
