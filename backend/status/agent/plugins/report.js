// heed-managed-hook: Heed writes this file, and removes it when its hooks are turned off.
// It tells the Heed terminal that it runs in what the agent is doing, and does nothing elsewhere.
import { spawnSync } from "node:child_process";

// Only a guard: the call itself gives up within 500 ms.
const timeout = 2000;

// Returns the two things that a plugin needs, or nothing outside Heed.
export function reporter(agent) {
  if (!process.env.HEED_TERMINAL_ID) return undefined;
  return {
    // Waiting for each call keeps events in order, and loses none when the agent exits.
    send(event, payload) {
      spawnSync(process.env.HEED_HOOK_CLI || "heed", ["hook", agent, event], {
        input: JSON.stringify(payload),
        stdio: ["pipe", "ignore", "ignore"],
        timeout,
      });
    },
    guarded:
      (handler) =>
      async (...args) => {
        try {
          handler(...args);
        } catch {
          // A fault in reporting must never reach the agent.
        }
      },
  };
}

export function textOf(parts) {
  return (Array.isArray(parts) ? parts : [])
    .filter((part) => part?.type === "text" && !part.synthetic)
    .map((part) => part.text)
    .join("\n");
}
