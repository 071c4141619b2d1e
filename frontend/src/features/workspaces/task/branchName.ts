import type { Branches } from "../../../model/types";

const MAX_WORDS = 5;
/** Fits the sidebar, and is too short to be taken for a commit's id. */
const MAX_LENGTH = 36;
const FILLERS = ["a", "an", "the", "please"];

/** The first words of a text, in any script. It has only letters, digits and hyphens, which git always allows. */
function slugOf(text: string): string {
  const plain = text
    .slice(0, 1000)
    .normalize("NFC")
    .toLowerCase()
    .replace(/https?:\/\/[^/\s]*|['’\p{Variation_Selector}\p{Me}]/gu, "");
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const [first = "task", ...others] = words.filter((word) => !FILLERS.includes(word)).slice(0, MAX_WORDS);
  let slug = [...first].slice(0, MAX_LENGTH).join("");
  for (const word of others) {
    if (slug.length + word.length >= MAX_LENGTH) break;
    slug += `-${word}`;
  }
  return slug;
}

function withoutRemote(name: string): string {
  return name.slice(name.indexOf("/") + 1);
}

/** Makes a name from a task's text that nothing in the repository has. */
export function makeBranchName(text: string, { local, remote, tags }: Branches): string {
  const names = ["HEAD", ...local, ...remote, ...remote.map(withoutRemote), ...tags];
  // Git cannot have fix beside fix/login, and on some disks not beside Fix.
  const taken = new Set(names.map((name) => name.split("/")[0]?.toLowerCase()));
  const slug = slugOf(text);
  let name = slug;
  for (let number = 2; taken.has(name); number++) name = `${slug}-${number}`;
  return name;
}

/** Says what a typed name checks out, or nothing for a new branch. */
export function describeExisting(name: string, { local, remote, tags }: Branches): string | undefined {
  if (local.includes(name)) return `the branch ${name}`;
  if (tags.includes(name)) return `the tag ${name}, with no branch`;
  const tracked = remote.find((other) => other === name || withoutRemote(other) === name);
  if (tracked) return `${tracked}, as of your last fetch`;
  return /^[0-9a-f]{7,64}$/.test(name) ? `the commit ${name}, if there is one, with no branch` : undefined;
}
