import { messageOf } from "../../model/host/client";
import type { Check } from "../../model/types";
import type { Bridge } from "../../platform/bridge";
import { useHost, useNative } from "../../ui/context";
import { delays } from "./delays";
import { Card, Input, Select, Toggle } from "./fields";
import { TestRow } from "./TestRow";

/** macOS allows the window's banners, and those that come while none is open, each on their own. */
function testWindowsBanner(bridge: Bridge): Promise<Check> {
  const name = "Window's banner";
  return bridge.SampleBanner().then(
    () => ({ name, ok: true, detail: "macOS accepted it." }),
    (error) => ({ name, ok: false, detail: messageOf(error) }),
  );
}

export function Notifications() {
  const { client } = useHost();
  const { mac, bridge } = useNative();
  const test = async () =>
    (await Promise.all([mac ? testWindowsBanner(bridge) : [], client.testNotifications()])).flat();
  return (
    <>
      <Card>
        <Toggle
          name="banners"
          label="Banners"
          help="When an agent that you are not watching finishes, fails or asks."
        />
        <Toggle name="sound" label="Sound" help="Each of the three has its own chime." />
        <Toggle name="doNotDisturb" label="Do not disturb" help="No banners or sound. Dots still show." />
        <TestRow action="Send a test" help="Shows a banner and plays a chime, or says what is missing." test={test} />
      </Card>
      <Card title="When">
        <Select
          name="remindAfterSeconds"
          label="Remind me"
          help="Once, about an agent that is still waiting."
          options={delays(120, 300, 600, 1800)}
        />
        <Select
          name="longCommandSeconds"
          label="Announce ordinary commands"
          help="When one ends in a tab that you are not watching."
          options={delays(10, 30, 60, 300)}
        />
      </Card>
      <Card title="Elsewhere">
        <Input
          name="notifyCommand"
          label="Run a command on each notification"
          help="It reads the event as JSON on standard input: for ntfy, Slack and the like."
          placeholder="A shell command"
        />
      </Card>
    </>
  );
}
