// Usage: node drive-plugin.mjs PLUGIN < traces.json
// Replaces each trace's raw events with the `heed hook` calls that the plugin makes for them.
import childProcess from "node:child_process";
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let calls = [];
childProcess.spawnSync = (_, [, , event], { input }) => calls.push({ event, payload: JSON.parse(input) });
syncBuiltinESMExports();
const plugin = await import(process.argv[2]);

async function loadOpenCode() {
  const hooks = await plugin.default.server();
  return ({ event, payload }) =>
    hooks[event] ? hooks[event](payload) : hooks.event({ event: { type: event, properties: payload } });
}

function loadPi() {
  const handlers = {};
  plugin.default({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
  return ({ event, payload }) =>
    handlers[event]?.(payload, {
      hasUI: payload._ctx?.hasUI,
      sessionManager: { getSessionId: () => payload._ctx.sessionId, getEntries: () => [] },
    });
}

const traces = JSON.parse(readFileSync(0, "utf8"));
for (const trace of traces) {
  const records = [];
  let play;
  for (const record of trace.records) {
    if (record.kind !== "hook") {
      records.push(record);
      continue;
    }
    calls = [];
    play ??= await (plugin.default.server ? loadOpenCode() : loadPi());
    await play(record);
    records.push(...calls.map((call) => ({ t: record.t, kind: "hook", ...call })));
  }
  trace.records = records;
}
console.log(JSON.stringify(traces));
