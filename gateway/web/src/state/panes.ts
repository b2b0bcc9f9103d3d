import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { isStatus, type VmuxEvent } from "../api/client";
import { type Dial, watchEvents } from "../api/streams";
import type { Pane } from "../api/types";
import { agentsChanged } from "./changes";
import { signedOut, token } from "./credential";
import { keepOpen } from "./redial";
import { connection, loadServer, outage } from "./server";
import { describe } from "./toast";
import { hasMouse } from "./viewport";

/** Every listed pane by id; null until the first snapshot. A pane that has not changed keeps its identity. */
export const panes = signal<ReadonlyMap<string, Pane> | null>(null);

export const paneList = computed(() => [...(panes.value?.values() ?? [])]);

export const waitingCount = computed(() => paneList.value.filter((pane) => pane.status === "needs_input").length);

function unavailable(reason: string) {
  outage.value = describe(reason);
  connection.value = "unavailable";
}

function apply(events: VmuxEvent[]) {
  let next = panes.peek() && new Map(panes.peek());
  for (const { type, data } of events) {
    if (type === "pane.snapshot") {
      next = new Map(data.panes.map((pane) => [pane.id, pane]));
      connection.value = "live";
    } else if (type === "pane.updated") next?.set(data.pane.id, data.pane);
    else if (type === "pane.removed") next?.delete(data.id);
    else if (type === "pane.unavailable") unavailable(data.reason);
    // If this fails the connection is going too, and the next one loads them.
    else if (type === "settings.updated") loadServer().catch(() => null);
    else agentsChanged();
  }
  panes.value = next;
}

const dial: Dial = (signal, opened) => {
  // Events that arrive together are rendered together.
  const pending: VmuxEvent[] = [];
  function flush() {
    if (!signal.aborted) batch(() => apply(pending.splice(0)));
  }
  const stream = watchEvents({ panes: true }, (event) => {
    if (pending.push(event) === 1) setTimeout(flush);
  });
  const loaded = loadServer();
  return Promise.all([loaded, stream(signal, () => void loaded.then(opened, () => null))]);
};

function lost(error?: unknown) {
  if (isStatus(error, 503) || isStatus(error, 429)) unavailable(describe(error));
  else connection.value = error ? "offline" : "connecting";
}

/** Follows the panes for as long as this device is signed in. */
export function followPanes() {
  // One desktop tab stays connected while hidden, for the count in its title. A browser allows six connections in all.
  let inBackground = false;
  if (hasMouse.value && "locks" in navigator) {
    void navigator.locks.request("background", () => new Promise(() => (inBackground = true)));
  }
  const session = computed(() => (signedOut.value ? null : `as ${token.value ?? "anyone"}`));
  effect(() => {
    panes.value = null;
    connection.value = "connecting";
    return session.value ? untracked(() => keepOpen(dial, lost, () => inBackground || !document.hidden)) : undefined;
  });
}

/** Resolves when a pane that was just created is listed, or after `ms` without it. */
export async function listed(id: string, ms: number) {
  let stop: (() => void) | undefined;
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    stop = panes.subscribe((all) => all?.has(id) && resolve(id));
  });
  stop?.();
}
