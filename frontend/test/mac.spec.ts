import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ProblemNeedsFreshStart } from "../src/model/types";
import type { Daemon } from "./support/daemon";
import { expect, type HeedWindow, test } from "./support/window";

// Chromium plays a Mac here. The orders of events are those that others have recorded in WKWebView:
// xterm.js's issues 5887, 5894 and 6084, and its pull request 5704.

async function openAsMac(heed: HeedWindow): Promise<void> {
  heed.platform = "darwin";
  await heed.page.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" }));
  await heed.open();
}

/** Runs a program that saves what it reads. The result checks that exactly this has come since the last check. */
async function record(heed: HeedWindow, daemon: Daemon): Promise<(want: string) => Promise<void>> {
  await heed.run("tty > tty-$HEED_TERMINAL_ID; stty raw -echo; printf 'recording\\r\\n'; cat > keys");
  await expect(heed.line("recording")).toBeVisible();
  let checked = 0;
  return async (want) => {
    await heed.press("Shift+Tab", "z");
    await expect.poll(() => daemon.read("keys")?.slice(checked)).toMatch(/z$/);
    const got = daemon.read("keys")?.slice(checked) ?? "";
    checked += got.length;
    expect(got.slice(0, got.lastIndexOf("\x1b"))).toBe(want);
  };
}

type Step = [type: string, init: Record<string, unknown>];

const down = (key: string, keyCode = 229, more = {}): Step => ["keydown", { key, keyCode, ...more }];
const up = (key: string): Step => ["keyup", { key }];
const insert = (data: string): Step => ["input", { inputType: "insertText", data }];
const replace = (data: string): Step => ["input", { inputType: "insertReplacementText", data }];

/** Sends events to whatever has the keyboard. A keypress follows only a keydown that the page has left alone. */
function play(page: Page, ...steps: Step[]): Promise<void> {
  return page.evaluate((steps) => {
    let isWanted = true;
    for (const [type, init] of steps) {
      if (type === "keypress" && !isWanted) continue;
      const Kind = type === "input" ? InputEvent : type.startsWith("key") ? KeyboardEvent : CompositionEvent;
      const event = new Kind(type, { bubbles: true, cancelable: true, composed: true, ...init });
      // Chromium blanks the types of input that only WebKit has.
      Object.defineProperty(event, "inputType", { value: init.inputType });
      isWanted = document.activeElement?.dispatchEvent(event) === true;
    }
  }, steps);
}

/** The first letter of a syllable is inserted, and each later one replaces it. Both come before their key. */
function korean(...syllables: string[]): Step[] {
  return syllables.flatMap((forms) => [...forms].flatMap((form, at) => [(at ? replace : insert)(form), down(form)]));
}

test("a Mac's editing keys, Option, and Cmd+V with a picture do what they do in its other terminals", async ({
  heed,
  daemon,
  page,
}) => {
  await openAsMac(heed);
  const id = await heed.activeId();
  const expectKeys = await record(heed, daemon);
  const ask = async (modes: string, label: string) => {
    daemon.print(id, `${modes}${label}\r\n`);
    await expect(heed.line(label)).toBeVisible();
  };
  await heed.press("Alt+ArrowLeft", "Alt+ArrowRight", "Alt+Backspace", "Alt+Delete");
  await heed.press("Meta+ArrowLeft", "Meta+ArrowRight", "Meta+Backspace", "Meta+Delete");
  await expectKeys("\x1bb\x1bf\x1b\x7f\x1bd\x01\x05\x15\x0b");

  const option = { altKey: true, code: "KeyB" };
  const optionB = [down("∫", 66, option), ["keypress", { key: "∫", charCode: 0x222b, ...option }], up("∫")] as Step[];
  await play(page, ...optionB);
  await expectKeys("∫");
  await heed.press("Meta+,");
  await heed.button("Terminals").click();
  await page.getByRole("switch", { name: "Option as Meta" }).click();
  await expect(page.getByRole("switch", { name: "Option as Meta" })).toBeChecked();
  await heed.press("Escape");
  await expect(heed.keyboard).toBeFocused();
  await play(page, ...optionB, down("Dead", 229, { altKey: true, code: "KeyE" }));
  await expectKeys("\x1bb\x1be");

  heed.clipboardPicture = btoa("a picture");
  await heed.press("Meta+v");
  await expectKeys("");
  await ask("\x1b[?2004h", "bracketed");
  await heed.press("Meta+v");
  await expectKeys("\x1b[200~\x1b[201~");

  await ask("\x1b[>1u", "kitty");
  await heed.press("Alt+ArrowLeft", "Meta+ArrowRight", "Meta+Backspace");
  await expectKeys("\x1b[1;3D\x1b[1;9C\x1b[127;9u");
});

test("text arrives once and whole, in each order that WKWebView gives it", async ({ heed, daemon, page }) => {
  await openAsMac(heed);
  const expectKeys = await record(heed, daemon);
  const space: Step[] = [down(" ", 32), ["keypress", { key: " ", charCode: 32 }]];
  const orders: [name: string, steps: Step[], want: string][] = [
    ["Korean", [...korean("ㅇ아안", "ㄴ녀녕"), replace("녕"), down("Enter", 13)], "안녕\r"],
    ["a consonant moves on", [...korean("ㄱ가간"), replace("가"), insert("나"), down("ㅏ")], "가나"],
    ["Shift within a syllable", [...korean("ㅇ이"), down("Shift", 16), replace("있"), down("ㅆ")], "있"],
    ["Backspace within a syllable", [...korean("ㅎ하한"), replace("하"), down("Backspace")], "하"],
    ["a lone letter deleted", [...korean("ㅎ"), ["input", { inputType: "deleteContentBackward" }]], ""],
    ["a space before its key", [...korean("ㅎ하"), insert(" "), ...space, up(" ")], "하 "],
    ["a space after its key", [...korean("ㅎ하"), ...space, insert("\u00a0"), up(" ")], "하 "],
    ["a late last replacement", [...korean("ㅎ하"), down("Control", 17), replace("하"), up("Control")], "하"],
    ["full-width marks", [down("Shift", 16), insert("？"), down("？"), insert("？"), down("？")], "？？"],
    ["keys that overlap", [down("a", 65), insert("，"), down("，"), insert("b"), down("b"), up("a")], "a，b"],
    ["the key first", [down("。"), insert("。"), up("。")], "。"],
    [
      "a dead key that does not combine",
      [
        ["compositionstart", {}],
        ["input", { inputType: "insertFromComposition", data: "~" }],
        ["compositionend", { data: "~" }],
        down("~/", 191),
        ["keypress", { key: "~/", charCode: 126 }],
        insert("/"),
      ],
      "~/",
    ],
    ["a confirming Enter", [["compositionstart", {}], ["compositionend", { data: "日本" }], down("Enter")], "日本"],
  ];
  for (const [name, steps, want] of orders) {
    await test.step(name, () => play(page, ...steps).then(() => expectKeys(want)));
  }

  await play(page, ...korean("ㅎ하한"));
  await expect(heed.pane.locator(".composition-view")).toHaveText("한");
  await expect(heed.pane.locator(".composition-view")).toBeVisible();
  await heed.keyboard.blur();
  await heed.keyboard.focus();
  await expectKeys("한");
  await expect(heed.pane.locator(".composition-view")).toBeHidden();
});

test("the Enter or Esc that ends a composition reaches none of Heed's text fields", async ({ heed, daemon, page }) => {
  await openAsMac(heed);
  const agent = await daemon.agent({});
  await daemon.call("POST", `terminals/${agent}/focus`);
  await expect(heed.pane).toHaveAttribute("data-terminal", agent);
  await heed.pane.locator(".terminal-view.live").click();
  const fields: [command: string, selector: string][] = [
    ["", "dialog input"],
    ["Rename", 'input:focus:not([role="combobox"])'],
    ["Find", "search input"],
    ["Dashboard", ".dashboard input"],
    ["Send a message", 'textarea[aria-label="Message"]'],
    ["history", ".history input"],
  ];
  for (const [command, selector] of fields) {
    await heed.press("Meta+p");
    if (command) await heed.answer(command);
    const field = page.locator(selector).first();
    await field.fill("日本");
    // No handler on the way to a field hears of the key, so this holds for the fields that are not listed, too.
    const heard = await field.evaluateHandle(() => {
      const keys: string[] = [];
      document.addEventListener("keydown", ({ key }) => keys.push(key), { capture: true });
      return keys;
    });
    await play(page, ["compositionend", { data: "日本" }], down("Enter"), up("Enter"), down("Escape"), up("Escape"));
    expect(await heard.jsonValue(), command).toEqual([]);
    await expect(field).toBeFocused();
    await expect(field).toHaveValue("日本");
    await field.fill("");
    await expect(async () => {
      await heed.press("Escape");
      await expect(heed.keyboard).toBeFocused({ timeout: 500 });
    }).toPass();
  }
});

test("the test of notifications tells when macOS refuses the window's own", async ({ heed }) => {
  heed.bridge.SampleBanner = () => Promise.reject(new Error("macOS does not allow Heed's banners"));
  await openAsMac(heed);
  await heed.press("Meta+,");
  await heed.button("Notifications").click();
  await heed.button("Send a test").click();
  await expect(heed.page.locator('.check[data-ok="false"]').first()).toContainText("does not allow Heed's banners");
});

test("a fault that only a fresh start mends offers that, and asks before it ends a program", async ({ heed, page }) => {
  await page.routeWebSocket(/\/events/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      const event = JSON.parse(String(message));
      if (event.snapshot) event.snapshot.problems = [{ id: ProblemNeedsFreshStart, message: "the login has ended" }];
      socket.send(JSON.stringify(event));
    });
  });
  await openAsMac(heed);
  await heed.run("sleep 777");
  await expect(heed.selectedTitle).toContainText("sleep");
  await expect(page.getByRole("alert")).toContainText("The login has ended.");
  await heed.button("Quit and stop all…").click();
  await expect(heed.dialog).toContainText("sleep");
  expect(heed.closed).toBe(false);
});

test("the built style sheets suit the oldest WebKit that Heed runs on", async ({ page }) => {
  const assets = join(import.meta.dirname, "../dist/assets");
  const sheets = readdirSync(assets).filter((name) => name.endsWith(".css"));
  const css = sheets.map((name) => readFileSync(join(assets, name), "utf8")).join("\n");
  const nesting = await page.evaluate((text) => {
    const nestingIn = (rules: CSSRuleList): string[] =>
      [...rules].flatMap((rule) => {
        if (rule instanceof CSSStyleRule) return rule.cssRules.length > 0 ? [rule.selectorText] : [];
        return rule instanceof CSSGroupingRule ? nestingIn(rule.cssRules) : [];
      });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    return nestingIn(sheet.cssRules);
  }, css);
  expect(css).toContain(".terminal-view.live");
  expect(nesting).toEqual([]);
  expect(css.split("-webkit-user-select").length - 1).toBe(css.split(/[;{]user-select/).length - 1);
});
