import { X } from "lucide";
import { dropQueued, getQueue } from "../api/agents";
import { agentChanges } from "../state/changes";
import { can } from "../state/server";
import { useResource } from "../state/useResource";
import { Button } from "../ui/Button";

const REASONS: Partial<Record<string, string>> = {
  busy: "sent when the agent is idle",
  dialog: "sent once the prompt is answered",
  draft: "sent once the agent’s own draft is gone",
  starting: "sent once the agent has started",
  unbound: "held until the session has a pane",
  no_composer: "held until the agent can take a message",
  unconfirmed: "held until the last one shows up",
};

const STATES: Partial<Record<string, string>> = { unknown: "May not have arrived", failed: "Not delivered" };

/** The messages that vmux holds for an agent, and why. */
export function Queued({ agentId }: { agentId: string }) {
  const { data, reload } = useResource(() => getQueue(agentId), agentId, agentChanges);
  const items = data?.items.filter((item) => item.state !== "sending") ?? [];
  if (!items.length) return null;
  const reason = REASONS[data?.reason ?? ""];
  async function drop(messageId?: string) {
    const { removed } = await dropQueued(agentId, messageId);
    reload();
    if (!removed) throw new Error("Too late: it has already left the queue");
  }
  return (
    <section class="tray queued" aria-label="Queued messages">
      <header>
        <small>
          {items.length} queued{reason && `, ${reason}`}
        </small>
        <Button tone="plain" disabled={!can("prompt")} onClick={() => drop()}>
          Clear
        </Button>
      </header>
      <ol>
        {items.map((item) => (
          <li key={item.id}>
            <span class="one-line">{item.text}</span>
            {STATES[item.state] && <span class="tag error">{STATES[item.state]}</span>}
            <Button icon={X} label="Remove from queue" disabled={!can("prompt")} onClick={() => drop(item.id)} />
          </li>
        ))}
      </ol>
    </section>
  );
}
