import { expect, test } from "vitest";
import type { Branches } from "../../../model/types";
import { describeExisting, makeBranchName } from "./branchName";

const branches: Branches = {
  root: "/shop",
  current: "main",
  local: ["main", "fix/login", "Docs", "retry", "retry-2"],
  remote: ["origin/review"],
  tags: ["v1"],
};

test.each([
  ["Please fix the login page's 500 error when it rains", "fix-login-pages-500-error"],
  ["--force `rm -rf` $(id) ../x.lock @{1}", "force-rm-rf-id-x"],
  ["Größe ändern", "größe-ändern"],
  ["修复登录页面。然后测试", "修复登录页面-然后测试"],
  ["लॉगिन ठीक करें", "लॉगिन-ठीक-करें"],
  ["🎉 ship 1️⃣ ❤️", "ship-1"],
  ["🎉🎉", "task"],
  ["", "task"],
  ["See https://example.com/shop/issues/12", "see-shop-issues-12"],
  ["𠮷".repeat(500), "𠮷".repeat(36)],
  ["internationalization localization accessibility", "internationalization-localization"],
])("a branch is named after the first words of %j", (text, name) => {
  expect(makeBranchName(text, branches)).toBe(name);
});

test.each([
  ["main", "main-2"],
  ["fix", "fix-2"],
  ["docs", "docs-2"],
  ["retry", "retry-3"],
  ["review", "review-2"],
  ["origin", "origin-2"],
  ["v1", "v1-2"],
  ["HEAD", "head-2"],
])("a made-up name avoids what the repository has: %j", (text, name) => {
  expect(makeBranchName(text, branches)).toBe(name);
});

test("a typed name is told from one that exists", () => {
  expect(
    ["main", "review", "origin/review", "v1", "0123abc", "fix"].map((name) => describeExisting(name, branches)),
  ).toEqual([
    "the branch main",
    "origin/review, as of your last fetch",
    "origin/review, as of your last fetch",
    "the tag v1, with no branch",
    "the commit 0123abc, if there is one, with no branch",
    undefined,
  ]);
});
