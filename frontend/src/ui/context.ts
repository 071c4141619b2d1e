import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Host } from "../model/host/host";
import type { Hosts } from "../model/host/hosts";
import type { Commands } from "../model/window/commands";
import type { WindowState } from "../model/window/state";
import type { NativeWindow } from "../platform/bridge";

function provided<Value>(name: string): [Context<Value | undefined>, () => Value] {
  const context = createContext<Value | undefined>(undefined);
  const useProvided = () => {
    const value = useContext(context);
    if (!value) throw new Error(`Nothing above this component provides ${name}.`);
    return value;
  };
  return [context, useProvided];
}

/** The host whose terminals this part of the page shows. Outside every OnHost, that is this machine. */
export const [HostContext, useHost] = provided<Host>("a host");
export const [WindowContext, useWindow] = provided<WindowState>("the window's state");
export const [CommandsContext, useCommands] = provided<Commands>("the commands");
export const [NativeContext, useNative] = provided<NativeWindow>("the native window");

export function useHosts(): Hosts {
  return useWindow().hosts;
}
