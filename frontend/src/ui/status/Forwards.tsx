import { ArrowLeftRight, X } from "lucide-preact";
import { describeForward, forwardsOf, stopForward } from "../../model/actions/forwards";
import { useHost, useWindow } from "../context";
import { IconButton } from "../IconButton";

/** The ports that a terminal's links have forwarded, each with the way to stop it. */
export function Forwards({ terminalId }: { terminalId: string }) {
  const host = useHost();
  const win = useWindow();
  return (
    <>
      {forwardsOf(host, terminalId).map((forward) => {
        const { port, localPort } = forward;
        return (
          <span key={port} class="forward" title={describeForward(host, forward)}>
            <ArrowLeftRight size={12} />
            <span class="clip">{port === localPort ? port : `${port} as ${localPort}`}</span>
            <IconButton
              icon={X}
              name={`Stop forwarding port ${port}`}
              onClick={() => stopForward(host, win, forward)}
            />
          </span>
        );
      })}
    </>
  );
}
