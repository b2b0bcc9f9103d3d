import { Check, Ellipsis, GitBranch, Star } from "lucide";
import { acknowledge } from "../api/panes";
import type { Pane } from "../api/types";
import { Prompt } from "../prompt/Prompt";
import { link } from "../state/router";
import { can } from "../state/server";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Elapsed } from "../ui/time";
import { agentName, projectOf, stageOf, titleOf } from "./describe";
import { menuFor } from "./menu";

export function Place({ pane }: { pane: Pane }) {
  return (
    <span class="place">
      <b>{projectOf(pane)}</b>
      {pane.branch && (
        <span class="branch">
          <Icon of={GitBranch} size={12} />
          <span>{pane.branch}</span>
        </span>
      )}
    </span>
  );
}

interface Props {
  pane: Pane;
  /** Whether to show the prompt. A snoozed pane's is folded away. */
  open: boolean;
  current: boolean;
  /** Changes whenever the cards above this one may have changed height. */
  position: string;
}

export function Card({ pane, open, current, position }: Props) {
  const stage = stageOf(pane);
  const title = titleOf(pane);
  const actionable = can("answer");
  return (
    <article
      class={`card ${stage} ${open ? "open" : ""}`}
      aria-label={`${projectOf(pane)}: ${title}`}
      data-pane={pane.id}
      data-current={current}
    >
      <div class="card-head">
        <a class="card-link" href={link("pane", pane.id)} aria-current={current}>
          <i class={`dot ${stage}`} />
          <span class="card-lead">
            <Place pane={pane} />
            {pane.starred && (
              <span class="star" role="img" aria-label="Starred">
                <Icon of={Star} size={12} />
              </span>
            )}
            {stage !== "offline" && <Elapsed since={pane.lifecycle.transitioned_at} />}
          </span>
          <span class="card-title">{title}</span>
          <span class="card-meta">
            {[agentName(pane.agent ?? pane.kind), pane.name].filter((part) => part !== title).join(" · ")}
          </span>
        </a>
        {stage === "done" && (
          <Button icon={Check} label="Mark as seen" disabled={!actionable} onClick={() => acknowledge(pane)} />
        )}
        <Button icon={Ellipsis} label="More" onClick={() => (menuFor.value = pane.id)} />
      </div>
      {open && <Prompt key={pane.prompt_fingerprint} pane={pane} position={position} />}
      {pane.error && <p class="card-error">{pane.error}</p>}
    </article>
  );
}
