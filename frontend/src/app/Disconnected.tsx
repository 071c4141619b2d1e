import { asSentence } from "../model/describe";
import type { ConnectionStatus } from "../model/host/connection";
import { useHosts, useNative, useWindow } from "../ui/context";
import { Empty } from "../ui/Empty";
import { restartDaemon } from "./lifecycle";

function takeKeyboard(button: HTMLButtonElement | null): void {
  button?.focus();
}

export function Disconnected({ status }: { status: ConnectionStatus }) {
  const host = useHosts().local;
  const win = useWindow();
  const { bridge } = useNative();
  const connect = () => host.connection.reconnect();
  const offer = (title: string, text: string, action: string, run: () => unknown) => (
    <Empty title={title} text={text}>
      <button type="button" class="button primary" ref={takeKeyboard} onClick={run}>
        {action}
      </button>
    </Empty>
  );

  switch (status.kind) {
    case "stopped":
      return offer(
        "The daemon is not running",
        "It was stopped, and its terminals with it. Start it to get your tabs back.",
        "Start the daemon",
        connect,
      );
    case "failed":
      return offer(
        "The daemon is not running",
        `${status.reason.replace(/\.?$/, ".")} To see its messages, run “heed daemon run” in another terminal.`,
        "Try again",
        connect,
      );
    case "cannot-start":
      return offer("Your terminals are out of reach for now", asSentence(status.reason), "Try again", () =>
        host.connection.reconnect(bridge.RestartDaemon),
      );
    case "outdated":
      return offer(
        "The running daemon is too old for this window",
        "Your terminals still run in it, and the heed command still reaches them.",
        "Restart the daemon",
        () => restartDaemon(host, win, bridge),
      );
    default:
      return (
        <div class="after-a-moment">
          <Empty title="Starting Heed…" text="Connecting to the daemon that runs your terminals." />
        </div>
      );
  }
}
